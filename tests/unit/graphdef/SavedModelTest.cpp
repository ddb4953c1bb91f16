#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/formats/Read.h"
#include "model/formats/Write.h"
#include "model/formats/savedmodel/Slices.h"
#include "model/interp/Interpreter.h"
#include "model/source/Companions.h"
#include "model/tensor/Npy.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Dialects.h"
#include "passes/catalog/Presets.h"
#include "tests/support/Files.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/Support/MemoryBuffer.h"

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <random>

using namespace irscope;
namespace fs = std::filesystem;

namespace {

const CatalogPass::Flags kFlags;

std::string dataFile(const std::string &name) {
  return test::projectFile("tests/unit/graphdef/data/" + name);
}

std::string contentsOf(const fs::path &path) {
  return (*llvm::MemoryBuffer::getFile(path.string()))->getBuffer().str();
}

void write(const fs::path &path, const std::string &bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

llvm::StringRef floatPipeline() { return presets().front().pipeline; }

/// The passes up to the plain function that the lowering starts from.
std::string freezingPipeline() {
  return floatPipeline().split("tf-inline-calls").first.str() +
         "tf-inline-calls";
}

/// One slip in the wiring, which leaves the file well formed.
void rewire(google::protobuf::RepeatedPtrField<graphdef::Node> &nodes,
            std::mt19937 &random) {
  if (nodes.empty())
    return;
  auto any = [&]() -> graphdef::Node & {
    return nodes[int(random() % nodes.size())];
  };
  graphdef::Node &node = any();
  // A copy, since the two may be one node.
  auto other = graphdef::Node(any());
  switch (random() % 6) {
  case 0:
    return node.set_op(other.op());
  case 1:
    return node.add_input("^" + other.name());
  case 2:
    *node.mutable_attr() = other.attr();
    return;
  case 3:
    return node.input().empty() ? void() : node.mutable_input()->RemoveLast();
  default:
    if (!node.input().empty() && !other.input().empty())
      node.set_input(int(random() % node.input_size()),
                     other.input(int(random() % other.input_size())));
  }
}

void rewire(graphdef::Graph &graph, std::mt19937 &random) {
  auto &functions = *graph.mutable_library()->mutable_function();
  int which = int(random() % (functions.size() + 1));
  rewire(which ? *functions[which - 1].mutable_node_def()
               : *graph.mutable_node(),
         random);
}

} // namespace

class SavedModelTest : public QObject {
  Q_OBJECT

  bool read(const fs::path &path, const ReadOptions &options = {}) {
    m_messages.clear();
    m_module = readModel(path.string(), m_context, options).module;
    return bool(m_module);
  }

  bool run(llvm::StringRef pipeline) {
    mlir::PassManager manager(&m_context, "builtin.module",
                              mlir::OpPassManager::Nesting::Implicit);
    return succeeded(mlir::parsePassPipeline(pipeline, manager)) &&
           succeeded(manager.run(*m_module));
  }

  mlir::func::FuncOp entry() { return entryFunction(*m_module); }

  QStringList tensorNames() {
    QStringList names;
    entry().walk([&](mlir::Operation *op) {
      if (op->getNumResults())
        names << QString::fromStdString(tensorName(op->getResult(0)));
    });
    return names;
  }

  void compareWithTensorFlow() {
    std::vector<NamedTensor> arrays =
        readArrays(dataFile(QTest::currentDataTag() + std::string(".npz")));
    Tensor inputs = std::ranges::find(arrays, "x", &NamedTensor::name)->tensor;
    Tensor answers = std::ranges::find(arrays, "y", &NamedTensor::name)->tensor;
    const float *answer = answers.values<float>().data();
    Interpreter interpreter(entry());
    for (int64_t at = 0; at < inputs.size(); at += 8) {
      auto outputs = interpreter.run(
          Tensor::view(DType::F32, {2, 4}, &inputs.values<float>()[at]));
      QVERIFY2(bool(outputs), llvm::toString(outputs.takeError()).c_str());
      for (float value : outputs->back().values<float>())
        QVERIFY(std::abs(value - *answer++) < 1e-5);
    }
    QCOMPARE(answer - answers.values<float>().data(), answers.size());
  }

  /// A copy that may be damaged.
  fs::path copyOf(const std::string &name) {
    fs::path copy = m_scratch.filePath(name.c_str()).toStdString();
    fs::remove_all(copy);
    fs::copy(dataFile(name), copy, fs::copy_options::recursive);
    return copy;
  }

  /// It opens and steps, or says why not.
  bool survives(const fs::path &path, const ReadOptions &options = {}) {
    if (!read(path, options))
      return !m_messages.isEmpty();
    m_messages.clear();
    return run(freezingPipeline()) || m_messages.contains("cannot run");
  }

  QTemporaryDir m_scratch;
  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> m_module;
  QString m_messages;

private Q_SLOTS:
  void initTestCase() {
    registerPasses(kFlags);
    mlir::DialectRegistry dialects;
    addOurDialects(dialects);
    m_context.appendDialectRegistry(dialects);
    m_context.getDiagEngine().registerHandler([this](mlir::Diagnostic &said) {
      m_messages += QString::fromStdString(said.str());
    });
  }

  void givesTensorFlowsAnswers_data() {
    QTest::addColumn<QString>("model");
    QTest::addColumn<QString>("signature");
    QTest::newRow("module") << "module" << "";
    QTest::newRow("repeat") << "module/saved_model.pb" << "repeat";
    QTest::newRow("exported") << "exported" << "";
    QTest::newRow("saved") << "saved" << "";
    QTest::newRow("references") << "references" << "";
    QTest::newRow("resources") << "resources" << "";
    QTest::newRow("sharded") << "sharded" << "";
    QTest::newRow("conds") << "conds.pb" << "";
    QTest::newRow("loops") << "loops.pb" << "";
  }

  void givesTensorFlowsAnswers() {
    QFETCH(QString, model);
    QFETCH(QString, signature);
    QVERIFY2(read(dataFile(model.toStdString()),
                  {.signature = signature.toStdString()}),
             qPrintable(m_messages));
    // The interpreter runs every state from the first without a graph.
    QVERIFY(run("tf-functionalize-control-flow,"
                "tf-executor-to-functional-conversion"));
    compareWithTensorFlow();
    QVERIFY(run(freezingPipeline()));
    compareWithTensorFlow();
    std::string converted = m_scratch.filePath("out.tflite").toStdString();
    QVERIFY2(run(floatPipeline()) &&
                 succeeded(writeModel(*m_module, converted)) && read(converted),
             qPrintable(m_messages));
    compareWithTensorFlow();
  }

  void namesPortsAsTheConverterDoes() {
    QVERIFY(read(dataFile("module")));
    QCOMPARE(tensorName(entry().getArgument(0)), "serving_default_x:0");
    QVERIFY(outputName(entry(), 1).starts_with("StatefulPartitionedCall"));
    auto path = entry().getResultAttrOfType<mlir::ArrayAttr>(
        1, "tf_saved_model.index_path");
    QCOMPARE(llvm::cast<mlir::StringAttr>(path[0]).str(), "y");
  }

  void keepsScopesWhenInlining() {
    QVERIFY(read(dataFile("module")) && run(freezingPipeline()));
    QVERIFY(tensorNames().contains("one/Tanh"));
    QVERIFY(tensorNames().contains("two/Tanh"));
    QVERIFY(llvm::hasSingleElement(*m_module->getBody()));
    QCOMPARE(entry().getNumArguments(), 1);
  }

  void takesAShapeByTheSignaturesKey() {
    QVERIFY(read(dataFile("resources"), {.inputShapes = {{"x", {7, 4}}}}));
    QVERIFY2(run(floatPipeline()), qPrintable(m_messages));
    QCOMPARE(llvm::cast<mlir::ShapedType>(entry().getResultTypes()[0])
                 .getShape()
                 .vec(),
             (Shape{7, 200}));
  }

  void listsTheSignatures() {
    QVERIFY(!read(dataFile("module"), {.signature = "serve"}));
    QCOMPARE(m_messages, "it has no signature 'serve'; --signature takes "
                         "count, repeat, serving_default");
  }

  void namesAMissingOrDamagedFile() {
    for (const char *name :
         {"variables.index", "variables.data-00000-of-00001"}) {
      fs::path folder = copyOf("module"), file = folder / "variables" / name;
      std::string bytes = contentsOf(file);
      auto isRefused = [&](const char *cause) {
        return !read(folder) && m_messages.contains(name) &&
               m_messages.contains(cause);
      };
      write(file, bytes.substr(0, 100));
      QVERIFY2(isRefused(" is "), qPrintable(m_messages));
      bytes[70] ^= 1;
      write(file, bytes);
      QVERIFY2(isRefused("is damaged"), qPrintable(m_messages));
      fs::remove(file);
      QVERIFY2(isRefused("No such file"), qPrintable(m_messages));
    }
  }

  void refusesAnotherModelsVariables() {
    fs::path folder = copyOf("module");
    fs::copy(dataFile("resources/variables"), folder / "variables",
             fs::copy_options::overwrite_existing |
                 fs::copy_options::recursive);
    QVERIFY(!read(folder));
    QVERIFY(m_messages.contains("belongs to another model"));
  }

  void refusesAFileThatNeverEnds() {
    fs::path folder = copyOf("module");
    fs::remove(folder / "variables/variables.index");
    fs::create_symlink("/dev/zero", folder / "variables/variables.index");
    QVERIFY(!read(folder));
    QVERIFY2(m_messages.contains("a device or a pipe"), qPrintable(m_messages));
  }

  void copiesWhatTwoSlicesShare() {
    using namespace savedmodel;
    Box stored = boxOf(parseSlice("4 6 1,3:2,4"), {4, 6});
    Box wanted = boxOf(parseSlice("4 6 -:0,5"), {4, 6});
    std::vector<Shape> runs;
    forEachSharedRun(stored, wanted, [&](int64_t from, int64_t to, int64_t n) {
      runs.push_back({from, to, n});
    });
    QCOMPARE(runs, (std::vector<Shape>{{0, 7, 3}, {4, 12, 3}, {8, 17, 3}}));
    QVERIFY_THROWS_EXCEPTION(Error, boxOf(parseSlice("4 2,3"), {4}));
    QVERIFY_THROWS_EXCEPTION(Error, boxOf(parseSlice("4 -:-"), {4}));
  }

  void knowsTheFilesOfAFolder() {
    std::vector<std::string> files = filesOfModel(dataFile("module"));
    for (const char *name : {"saved_model.pb", "variables/variables.index"})
      QVERIFY(llvm::is_contained(files, dataFile("module/") + name));
    QCOMPARE(filesOfModel(dataFile("conds.pb")).size(), 1);
  }

  void survivesDamagedBytes() {
    std::mt19937 random(1);
    for (const char *name :
         {"module/saved_model.pb", "module/variables/variables.index",
          "references/saved_model.pbtxt", "resources/saved_model.pb",
          "loops.pb"}) {
      fs::path model = copyOf(*fs::path(name).begin());
      const std::string whole = contentsOf(dataFile(name));
      for (int trial = 0; trial < 150; ++trial) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = whole[random() % whole.size()];
        if (trial % 10 == 0)
          bytes.resize(random() % bytes.size());
        write(model.parent_path() / name, bytes);
        QVERIFY2(survives(model), qPrintable(m_messages));
      }
    }
  }

  void survivesMiswiredGraphs() {
    std::mt19937 random(qEnvironmentVariableIntValue("IRSCOPE_SEED"));
    for (const char *name : {"conds.pb", "loops.pb"})
      for (int trial = 0; trial < 500; ++trial) {
        graphdef::Graph graph;
        QVERIFY(graph.ParseFromString(contentsOf(dataFile(name))));
        for (int slips = 1 + trial % 3; slips--;)
          rewire(graph, random);
        fs::path file = copyOf(name);
        write(file, graph.SerializeAsString());
        QVERIFY2(survives(file), qPrintable(m_messages));
      }
    for (const char *name : {"module", "resources"}) {
      fs::path folder = copyOf(name);
      savedmodel::Model whole;
      QVERIFY(whole.ParseFromString(contentsOf(folder / "saved_model.pb")));
      for (int trial = 0; trial < 250; ++trial) {
        savedmodel::Model model = whole;
        for (int slips = 1 + trial % 3; slips--;)
          rewire(*model.mutable_meta_graphs(0)->mutable_graph_def(), random);
        write(folder / "saved_model.pb", model.SerializeAsString());
        QVERIFY2(survives(folder, {.signature = trial % 2 ? "repeat" : ""}),
                 qPrintable(m_messages));
      }
    }
  }
};

QTEST_APPLESS_MAIN(SavedModelTest)
#include "SavedModelTest.moc"
