#include "model/formats/graphdef/GraphDef.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfgraph/CallStack.h"
#include "model/formats/graphdef/Graph.pb.h"
#include "tests/support/Files.h"

#include <QTest>
#include <google/protobuf/text_format.h>

#include <numeric>
#include <random>

using namespace irscope;
using namespace irscope::graphdef;

namespace {

constexpr Element kFloat = DT_FLOAT, kInt32 = DT_INT32, kString = DT_STRING;

Value &attr(Node &node, const std::string &key) {
  NamedValue &entry = *node.add_attr();
  entry.set_key(key);
  return *entry.mutable_value();
}

void setSizes(Sizes &sizes, const std::vector<int64_t> &shape) {
  for (int64_t size : shape)
    sizes.add_dim()->set_size(size);
}

Node &fill(Node &node, const std::string &name, const std::string &op,
           const std::vector<std::string> &inputs = {}) {
  node.set_name(name);
  node.set_op(op);
  node.mutable_input()->Add(inputs.begin(), inputs.end());
  return node;
}

Node &add(Graph &graph, const std::string &name, const std::string &op,
          const std::vector<std::string> &inputs = {}) {
  return fill(*graph.add_node(), name, op, inputs);
}

/// A graph with the float input x.
Graph withInput(const std::vector<int64_t> &shape = {-1, 4}) {
  Graph graph;
  Node &input = add(graph, "x", "Placeholder");
  attr(input, "dtype").set_type(kFloat);
  setSizes(*attr(input, "shape").mutable_shape(), shape);
  return graph;
}

Array &addConstant(Graph &graph, const std::string &name, int dtype,
                   const std::vector<int64_t> &shape) {
  Array &array = *attr(add(graph, name, "Const"), "value").mutable_tensor();
  array.set_dtype(Element(dtype));
  setSizes(*array.mutable_tensor_shape(), shape);
  return array;
}

template <class T> QString text(const T &printable) {
  std::string printed;
  llvm::raw_string_ostream(printed) << printable;
  return QString::fromStdString(printed);
}

std::string contentsOf(const std::string &path) {
  return (*llvm::MemoryBuffer::getFile(path))->getBuffer().str();
}

} // namespace

class GraphDefTest : public QObject {
  Q_OBJECT

  bool read(const std::string &bytes, const ReadOptions &options = {}) {
    m_messages.clear();
    mlir::ScopedDiagnosticHandler handler(
        &m_context,
        [&](mlir::Diagnostic &diagnostic) { m_messages += text(diagnostic); });
    m_module = readGraphDef(*llvm::MemoryBuffer::getMemBufferCopy(bytes),
                            m_context, options);
    return bool(m_module);
  }
  bool read(const Graph &graph, const ReadOptions &options = {}) {
    return read(graph.SerializeAsString(), options);
  }
  QString errorOf(const Graph &graph) {
    return read(graph) ? "no error" : m_messages;
  }

  mlir::func::FuncOp entry() { return entryFunction(*m_module); }
  mlir::Value output() {
    return entry().front().getTerminator()->getOperand(0);
  }

  static QStringList opsOf(mlir::func::FuncOp function) {
    QStringList kinds;
    for (mlir::Operation &op : function.front().without_terminator())
      if (!isConstantOp(&op))
        kinds << text(titleOf(&op));
    return kinds;
  }

  /// The attribute that a constant becomes, or the error.
  QString constant(int dtype, const std::vector<int64_t> &shape,
                   const std::function<void(Array &)> &write) {
    Graph graph;
    write(addConstant(graph, "c", dtype, shape));
    add(graph, "y", "Identity", {"c"});
    return read(graph) ? text(constantAttr(output())) : m_messages;
  }

  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> m_module;
  QString m_messages;

private Q_SLOTS:
  void opensTheExampleWithEveryShape() {
    std::string bytes =
        contentsOf(test::projectFile("resources/examples/tiny_cnn.pb"));
    QVERIFY(looksLikeGraphDef(bytes));
    QVERIFY(read(bytes));
    QCOMPARE(text(entry().getFunctionType()),
             "(tensor<1x32x32x1xf32>) -> tensor<1x4xf32>");
    QCOMPARE(text(tensorName(entry().getArgument(0))), "input");
    QCOMPARE(text(outputName(entry(), 0)), "Identity");
    QCOMPARE(text(tensorName(output())), "model/softmax/Softmax");
    QCOMPARE(opsOf(entry()).size(), 21);
  }

  void opensTheCorpus_data() {
    QTest::addColumn<int>("ops");
    QTest::addColumn<int>("functions");
    QTest::newRow("kws_dscnn") << 41 << 1;
    QTest::newRow("lstm") << 27 << 5;
    QTest::newRow("mobilenet_v2") << 51 << 1;
    QTest::newRow("mobilenet_v3") << 111 << 1;
    QTest::newRow("nchw") << 20 << 1;
    QTest::newRow("qat") << 30 << 1;
    QTest::newRow("resnet8") << 40 << 1;
    QTest::newRow("transformer") << 128 << 1;
    QTest::newRow("unet") << 54 << 1;
  }

  void opensTheCorpus() {
    IRSCOPE_NEEDS_CORPUS();
    QFETCH(int, ops);
    QFETCH(int, functions);
    std::string name = QTest::currentDataTag();
    QVERIFY(read(contentsOf(
        test::sharedFile("corpus/tensorflow/" + name + "/model.pb"))));
    QCOMPARE(m_messages, "");
    QCOMPARE(opsOf(entry()).size() - opsOf(entry()).count("Identity"), ops);
    QCOMPARE(llvm::range_size(m_module->getOps<mlir::func::FuncOp>()),
             functions);
    QCOMPARE(entry().getNumResults(), 1);
    for (mlir::Operation &op : entry().front().without_terminator())
      if (!titleOf(&op).starts_with("TensorList"))
        QVERIFY2(llvm::isa<mlir::RankedTensorType>(op.getResult(0).getType()),
                 labelOf(&op).c_str());
  }

  void ordersNodesByDataAndControlEdges() {
    Graph graph = withInput();
    add(graph, "out", "Identity", {"last", "^group"});
    add(graph, "last", "Relu", {"middle:0", "^check"});
    add(graph, "middle", "Tanh", {"x"});
    add(graph, "group", "NoOp", {"^check"});
    add(graph, "check", "Assert", {"x"});
    QVERIFY(read(graph));
    QCOMPARE(opsOf(entry()), QStringList({"Tanh", "Assert", "Relu"}));
    QCOMPARE(text(entry()->getAttr("tf.entry_function")),
             R"({control_outputs = "", inputs = "x", outputs = "out"})");
  }

  void readsALongChainListedBackwards() {
    constexpr int length = 50'000;
    Graph graph = withInput();
    for (int i = length; i > 0; --i)
      add(graph, std::to_string(i), "Neg",
          {i > 1 ? std::to_string(i - 1) : "x"});
    QVERIFY(read(graph));
    QCOMPARE(opsOf(entry()).size(), length);
    QCOMPARE(text(output().getType()), "tensor<?x4xf32>");
  }

  void readsAnEmptyTensorWithItsFillingValue() {
    QCOMPARE(
        constant(kFloat, {0, 4}, [](Array &array) { array.add_float_val(3); }),
        "dense<> : tensor<0x4xf32>");
  }

  void givesABitcastTheTypeThatItNames() {
    Graph graph = withInput();
    Node &cast = add(graph, "y", "Bitcast", {"x"});
    attr(cast, "T").set_type(kFloat);
    attr(cast, "type").set_type(kInt32);
    QVERIFY(read(graph));
    QCOMPARE(text(output().getType()), "tensor<?x4xi32>");
  }

  void refusesMillionsOfResults() {
    Graph graph = withInput();
    for (int i = 0; i < 100; ++i)
      add(graph, "y" + std::to_string(i), "Mystery",
          {i ? "y" + std::to_string(i - 1) + ":60000" : "x"});
    QVERIFY(errorOf(graph).contains("tensors, which is the limit"));
  }

  void carriesUnknownOps() {
    Graph graph = withInput();
    Node &custom = add(graph, "custom", "Mystery", {"x"});
    attr(custom, "out_type").set_type(kInt32);
    attr(custom, "sizes").mutable_list()->add_i(3);
    add(graph, "y", "Identity", {"custom:2"});
    QVERIFY(read(graph));
    mlir::Operation *op = output().getDefiningOp();
    QCOMPARE(op->getNumResults(), 3);
    QCOMPARE(text(output().getType()), "tensor<*xi32>");
    QCOMPARE(text(op->getAttrDictionary()), "{out_type = i32, sizes = [3]}");
  }

  void readsFunctionsAndTheirNamedResults() {
    Graph graph = withInput();
    Node &call = add(graph, "call", "PartitionedCall", {"x"});
    attr(call, "Tout").mutable_list()->add_type(kInt32);
    attr(call, "f").mutable_func()->set_name("main");
    Function &function = *graph.mutable_library()->add_function();
    Signature &signature = *function.mutable_signature();
    signature.set_name("main");
    signature.add_input_arg()->set_name("a");
    signature.mutable_input_arg(0)->set_type(kFloat);
    signature.add_output_arg()->set_name("r");
    attr(fill(*function.add_node_def(), "u", "Unique", {"a"}), "T")
        .set_type(kFloat);
    function.add_ret()->set_key("r");
    function.mutable_ret(0)->set_value("u:idx:0");
    QVERIFY(read(graph));
    auto callee = m_module->lookupSymbol<mlir::func::FuncOp>(
        output().getDefiningOp()->getAttrOfType<mlir::FlatSymbolRefAttr>("f"));
    QCOMPARE(text(callee.getFunctionType()),
             "(tensor<*xf32>) -> tensor<*xi32>");

    function.mutable_ret(0)->set_value("u:count:0");
    QCOMPARE(errorOf(graph), "in function 'main', a result reads 'u:count:0', "
                             "but that node has no such result");
  }

  void overridesInputShapes() {
    Graph graph = withInput();
    add(graph, "y", "Relu", {"x"});
    QVERIFY(read(graph, {.inputShapes = {{"x:0", {3, -1}}}}));
    QCOMPARE(text(output().getType()), "tensor<3x?xf32>");
    QVERIFY(!read(graph, {.inputShapes = {{"z", {3}}}}));
    QCOMPARE(m_messages,
             "a shape was given for 'z', but the graph's inputs are: x");
  }

  void cutsTheGraphWhereItIsTold() {
    Graph graph = withInput();
    add(graph, "first", "Relu", {"x"});
    add(graph, "second", "Tanh", {"first"});
    add(graph, "third", "Neg", {"second"});
    QVERIFY(read(graph, {.outputNodes = {"second", "first:0"}}));
    QCOMPARE(opsOf(entry()), QStringList({"Relu", "Tanh"}));
    QCOMPARE(text(outputName(entry(), 1)), "first:0");
    QVERIFY(read(graph, {.inputNodes = {"first"}}));
    QCOMPARE(opsOf(entry()), QStringList({"Tanh", "Neg"}));
    QCOMPARE(text(entry().getFunctionType()),
             "(tensor<?x4xf32>) -> tensor<?x4xf32>");
    QVERIFY(!read(graph, {.outputNodes = {"IR"}}));
    QCOMPARE(m_messages,
             "the output 'IR' is not in the graph, which has first, third");
    QVERIFY(!read(graph, {.outputNodes = {"third:1"}}));
    QCOMPARE(m_messages,
             "an output reads 'third:1', but that node has no such result");
  }

  void leavesOutWhatOnlyInitializes() {
    Graph graph = withInput();
    attr(add(graph, "w", "VariableV2"), "dtype").set_type(kFloat);
    addConstant(graph, "zero", kFloat, {});
    add(graph, "w/Assign", "Assign", {"w", "zero"});
    add(graph, "y", "Add", {"x", "w"});
    attr(add(graph, "file", "Placeholder"), "dtype").set_type(kString);
    add(graph, "save", "SaveV2", {"file", "w"});
    QVERIFY(read(graph));
    QCOMPARE(entry().getNumArguments(), 1);
    QCOMPARE(opsOf(entry()), QStringList({"VariableV2", "Add"}));
  }

  void callsAFunctionThatIsANodesOp() {
    QVERIFY(read(R"(
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "y" op: "twice" input: "x" }
      library {
        function {
          signature { name: "twice" input_arg { name: "a" type: DT_FLOAT }
                      output_arg { name: "r" type: DT_FLOAT } }
          node_def { name: "m" op: "Mystery" input: "a" }
          node_def { name: "sum" op: "AddV2" input: "m:high:0" input: "m:low:0" }
          ret { key: "r" value: "sum:z:0" }
        }
        function { signature { name: "unused" } }
      })"));
    QCOMPARE(opsOf(entry()), QStringList({"LegacyCall"}));
    QVERIFY(!m_module->lookupSymbol("unused"));
    auto callee = m_module->lookupSymbol<mlir::func::FuncOp>("twice");
    QCOMPARE(callee.front().front().getNumResults(), 2);
    QVERIFY(m_messages.contains("in which order a Mystery gives its results"));
  }

  void readsTheTextFormAsTheBinary() {
    const std::string whole =
        contentsOf(test::projectFile("resources/examples/tiny_cnn.pb"));
    QVERIFY(read(whole));
    QString fromBinary = text(*m_module);
    Graph graph;
    QVERIFY(graph.ParseFromString(whole));
    std::string written;
    QVERIFY(google::protobuf::TextFormat::PrintToString(graph, &written));
    written.insert(0, "\xef\xbb\xbf# A comment.\r\n");
    QVERIFY(looksLikeGraphDef(written));
    QVERIFY(read(written));
    QCOMPARE(text(*m_module), fromBinary);
  }

  void refusesAMisspeltField() {
    QVERIFY(!read(R"(node { name: "y" op: "Relu" inptu: "x" })"));
    QCOMPARE(m_messages, "there is no field 'inptu' here");
    std::string deep = "library { ";
    for (int depth = 0; depth < 100'000; ++depth)
      deep += "more { ";
    QVERIFY(!read(deep));
  }

  void keepsEachNodesCallStack() {
    QVERIFY(read(R"(
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "y" op: "Relu" input: "x" }
      debug_info {
        files: "train.py"
        frames_by_id { key: 1 value { line: 30 func: "main" } }
        frames_by_id { key: 2 value { line: 12 func: "build" } }
        traces_by_id { key: 7 value { frame_id: [1, 2] } }
        name_to_trace_id { key: "y@" value: 7 }
      })"));
    QCOMPARE(text(tensorName(output())), "y");
    QCOMPARE(callStackOf(output().getLoc()),
             (std::vector<std::string>{"train.py:12 in build",
                                       "train.py:30 in main"}));
  }

  void opensAGraphWhoseShapesClash() {
    Graph graph = withInput();
    addConstant(graph, "w", kFloat, {5, 2});
    add(graph, "dense", "MatMul", {"x", "w"});
    QVERIFY(read(graph));
    QCOMPARE(
        m_messages,
        "dense cannot run: it multiplies rows of 4 numbers by columns of 5");
  }

  void readsEveryEncoding() {
    QCOMPARE(constant(kInt32, {2},
                      [](Array &a) {
                        a.set_tensor_content({1, 0, 0, 0, 0, 1, 0, 0});
                      }),
             "dense<[1, 256]> : tensor<2xi32>");
    QCOMPARE(constant(kInt32, {4},
                      [](Array &a) { a.add_int_val(1), a.add_int_val(-2); }),
             "dense<[1, -2, -2, -2]> : tensor<4xi32>");
    QCOMPARE(constant(kFloat, {1 << 20, 1 << 20},
                      [](Array &a) { a.add_float_val(2); }),
             "dense<2.000000e+00> : tensor<1048576x1048576xf32>");
    QCOMPARE(constant(kInt32, {3}, [](Array &) {}), "dense<0> : tensor<3xi32>");
    QCOMPARE(constant(kFloat, {0}, [](Array &) {}), "dense<> : tensor<0xf32>");
    QCOMPARE(constant(2, {}, [](Array &a) { a.add_double_val(0.5); }),
             "dense<5.000000e-01> : tensor<f64>");
    QCOMPARE(constant(4, {}, [](Array &a) { a.add_int_val(200); }),
             "dense<200> : tensor<ui8>");
    QCOMPARE(constant(5, {}, [](Array &a) { a.add_int_val(-300); }),
             "dense<-300> : tensor<i16>");
    QCOMPARE(constant(8, {},
                      [](Array &a) {
                        a.add_scomplex_val(1), a.add_scomplex_val(2);
                      }),
             "dense<(1.000000e+00,2.000000e+00)> : tensor<complex<f32>>");
    QCOMPARE(constant(9, {}, [](Array &a) { a.add_int64_val(1LL << 40); }),
             "dense<1099511627776> : tensor<i64>");
    QCOMPARE(
        constant(10, {3},
                 [](Array &a) { a.add_bool_val(false), a.add_bool_val(true); }),
        "dense<[false, true, true]> : tensor<3xi1>");
    QCOMPARE(constant(14, {}, [](Array &a) { a.add_half_val(0x4000); }),
             "dense<2.000000e+00> : tensor<bf16>");
    QCOMPARE(constant(19, {}, [](Array &a) { a.add_half_val(0x3c00); }),
             "dense<1.000000e+00> : tensor<f16>");
    QCOMPARE(constant(22, {}, [](Array &a) { a.add_uint32_val(4e9); }),
             "dense<4000000000> : tensor<ui32>");
    QCOMPARE(constant(23, {}, [](Array &a) { a.add_uint64_val(7); }),
             "dense<7> : tensor<ui64>");
    QCOMPARE(constant(25, {}, [](Array &a) { a.set_float8_val("\x38"); }),
             "dense<1.000000e+00> : tensor<f8E4M3FN>");
    QCOMPARE(constant(kString, {3},
                      [](Array &a) {
                        a.add_string_val("a"), a.add_string_val("b");
                      }),
             R"(dense<["a", "b", "b"]> : tensor<3x!tf_type.string>)");
    QCOMPARE(constant(kString, {2},
                      [](Array &a) { a.set_tensor_content("\1\2xyz"); }),
             R"(dense<["x", "yz"]> : tensor<2x!tf_type.string>)");
    QVERIFY(constant(11, {}, [](Array &a) {
              a.add_int_val(1);
            }).startsWith("#tf_type<tensor_proto"));
  }

  void keepsLargeWeightsAsResources() {
    std::vector<int32_t> values(1 << 17);
    std::iota(values.begin(), values.end(), 0);
    QVERIFY(constant(kInt32, {1 << 17}, [&](Array &a) {
              a.set_tensor_content(values.data(),
                                   values.size() * sizeof(int32_t));
            }).startsWith("dense_resource"));
    QVERIFY(llvm::equal(constantData(output())->values<int32_t>(), values));
  }

  void refusesBadConstants() {
    QCOMPARE(constant(kFloat, {3},
                      [](Array &a) { a.set_tensor_content("12345678"); }),
             "node 'c' holds 2 values for a tensor of 3");
    QCOMPARE(constant(kInt32, {},
                      [](Array &a) { a.add_int_val(1), a.add_int_val(2); }),
             "node 'c' holds 2 values for a tensor of 1");
    QCOMPARE(constant(kFloat, {-1}, [](Array &) {}),
             "node 'c' holds a tensor of unknown size");
    QCOMPARE(constant(kFloat, {1LL << 40, 1LL << 40}, [](Array &) {}),
             "node 'c' has an impossibly large shape");
    QCOMPARE(constant(77, {}, [](Array &) {}),
             "node 'c' has the unknown element type 77");
  }

  void namesTheCauseOfABadGraph() {
    Graph graph = withInput();
    Node &first = add(graph, "a", "Relu", {"c"});
    QCOMPARE(errorOf(graph), "node 'a' reads 'c', which is not in the graph");
    add(graph, "b", "Relu", {"a"});
    Node &last = add(graph, "c", "Relu", {"b"});
    QCOMPARE(errorOf(graph), "the graph has a cycle: 'a' -> 'b' -> 'c' -> 'a'");
    first.set_input(0, "x:1");
    QCOMPARE(errorOf(graph),
             "node 'a' reads 'x:1', but that node has no such result");
    fill(first, "a", "LeakyRelu").set_input(0, "x");
    attr(first, "alpha").set_s("small");
    QCOMPARE(errorOf(graph), "node 'a' has the wrong kind of value for alpha");
    first.set_op("Conv2D");
    QCOMPARE(errorOf(graph), "'tf.Conv2D' op expected 2 operands, but found 1");
    last.set_name("b");
    QCOMPARE(errorOf(graph), "two nodes are named 'b'");
  }

  void namesWhereAFileIsCutShort() {
    Graph graph = withInput();
    addConstant(graph, "kernel", kFloat, {100})
        .set_tensor_content(std::string(400, 0));
    std::string bytes = graph.SerializeAsString().substr(0, 200);
    QVERIFY(looksLikeGraphDef(bytes));
    QVERIFY(!read(bytes));
    QCOMPARE(
        m_messages,
        "the file is cut short: it ends after 200 bytes, inside node 'kernel'");
  }

  void tellsOtherFilesApart() {
    for (const char *bytes :
         {"", "\nmodule {}", "\n\n\nfunc.func @main() { return }\n",
          "\x08\x01\x12\x03"})
      QVERIFY2(!looksLikeGraphDef(bytes), bytes);
  }

  void givesAModuleOrAMessageForAnyDamage() {
    const std::string whole =
        contentsOf(test::projectFile("resources/examples/tiny_cnn.pb"));
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
      std::string bytes = whole;
      // The ops follow the weights.
      bytes[bytes.size() - 1 - random() % 8000] = char(random());
      QVERIFY(read(bytes) || !m_messages.isEmpty());
    }
  }
};

QTEST_APPLESS_MAIN(GraphDefTest)
#include "GraphDefTest.moc"
