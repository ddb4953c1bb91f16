#include "model/interp/Interpreter.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/formats/Read.h"
#include "model/interp/Run.h"
#include "model/interp/Samples.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Npy.h"
#include "model/tensor/Range.h"
#include "model/tensor/Visit.h"
#include "tests/support/Files.h"
#include "tests/unit/tensor/Compare.h"

#include "mlir/Parser/Parser.h"

#include <QTemporaryDir>
#include <QTest>

using namespace irscope;
using namespace irscope::test;
using Numbers = std::vector<double>;

class InterpreterTest : public QObject {
  Q_OBJECT

  mlir::MLIRContext m_context;
  mlir::OwningOpRef<mlir::ModuleOp> m_referenceOps, m_module;
  QTemporaryDir m_folder;

  /// The tf ops are left unregistered, so that no verifier shields a kernel.
  mlir::func::FuncOp parse(const std::string &text) {
    m_module = mlir::parseSourceString<mlir::ModuleOp>(text, &m_context);
    if (!m_module)
      qFatal("the test's IR does not parse");
    return entryFunction(*m_module);
  }

  /// A tf op's result as "2x1: 3 4", or its error. Operands are dense literals.
  QString resultOf(const QString &op, const QString &attributes,
                   const QStringList &operands, const QString &element) {
    QString body;
    QStringList names, types;
    for (const QString &operand : operands) {
      names << QString("%c") + QString::number(names.size());
      types << "tensor<" + operand.section(':', 1).trimmed() + ">";
      body += names.last() + " = \"tfl.pseudo_const\"() {value = dense<" +
              operand.section(':', 0, 0) + "> : " + types.last() +
              "} : () -> " + types.last() + "\n";
    }
    QString type = "tensor<*x" + element + ">";
    body += "%r = \"" + op + "\"(" + names.join(", ") + ") {" + attributes +
            "} : (" + types.join(", ") + ") -> " + type;
    auto outputs = Interpreter(parse(("func.func @main() -> " + type + " {" +
                                      body + "\nreturn %r : " + type + "}")
                                         .toStdString()))
                       .run({});
    if (!outputs)
      return QString::fromStdString(toString(outputs.takeError()))
          .section("): ", 1);
    QString text =
        QString::fromStdString(shapeText(outputs->front().shape())) + ":";
    for (double value : numbersIn(outputs->front()))
      text += " " + QString::number(value);
    return text;
  }

  /// `inputs` is a function's argument list.
  llvm::Expected<Samples> samplesFor(const std::string &inputs,
                                     const std::vector<NamedTensor> &arrays) {
    std::string path = m_folder.filePath("data.npz").toStdString();
    writeNpz(path, arrays);
    return Samples::load(path,
                         parse("func.func @main(" + inputs + ") { return }"));
  }

  /// As "3 of 1x2", or the error.
  std::string divisionOf(const std::string &type, const Shape &array) {
    auto samples = samplesFor("%a: tensor<" + type + "xf32>",
                              {{"x", Tensor::zeros(DType::F64, array)}});
    if (!samples)
      return toString(samples.takeError());
    return std::to_string(samples->size()) + " of " +
           shapeText((*samples)[samples->size() - 1][0].shape());
  }

private Q_SLOTS:
  void initTestCase() {
    m_context.allowUnregisteredDialects();
    m_referenceOps =
        readModel(projectFile("tests/unit/interp/data/reference_ops.tflite"),
                  m_context, {})
            .module;
    QVERIFY(m_referenceOps);
  }

  void oneOp_data() {
    QTest::addColumn<QString>("attributes");
    QTest::addColumn<QStringList>("operands");
    QTest::addColumn<QString>("element");
    QTest::addColumn<QString>("expected");
    auto row = [](const char *name, const QString &attributes,
                  const QStringList &operands, const QString &expected,
                  const QString &element = "i32") {
      QTest::newRow(name) << attributes << operands << element << expected;
    };
    const QString matrix = "[[1, 2, 3], [4, 5, 6]] : 2x3xi32";
    const QString image = "[[[[1.0, 2.0], [3.0, 4.0]]]] : 1x1x2x2xf32";
    row("tf.FloorDiv", "", {"[7, -7] : 2xi32", "2 : i32"}, "2: 3 -4");
    row("tf.FloorMod", "", {"[7, -7] : 2xi64", "-2 : i64"}, "2: -1 -1", "i64");
    row("tf.Div by zero", "", {matrix, "0 : i32"},
        "it divides an integer by zero");
    row("tf.Pow", "", {matrix, "3 : i32"}, "2x3: 1 8 27 64 125 216");
    row("tf.AddV2 shapes", "", {matrix, "[1, 2] : 2xi32"},
        "the shapes 2x3 and 2 do not broadcast");
    row("tf.AddN", "", {matrix, matrix, matrix}, "2x3: 3 6 9 12 15 18");
    row("tf.Less", "", {matrix, "3 : i32"}, "2x3: 1 1 0 0 0 0", "i1");
    row("tf.Select", "", {"[false, true] : 2xi1", matrix, "0 : 2x3xi32"},
        "2x3: 0 0 0 4 5 6");
    row("tf.Prod", "keep_dims = true", {matrix, "-1 : i32"}, "2x1: 6 120");
    row("tf.Any", "", {"[[false, true], [false, false]] : 2x2xi1", "1 : i32"},
        "2: 1 0", "i1");
    row("tf.Shape", "", {matrix}, "2: 2 3", "i64");
    row("tf.Size", "", {matrix}, "scalar: 6");
    row("tf.Range", "", {"5 : i32", "0 : i32", "-2 : i32"}, "3: 5 3 1");
    row("tf.Range away", "", {"5 : i32", "0 : i32", "2 : i32"},
        "its step does not lead from its start to its limit");
    row("tf.Fill", "", {"[2, 1] : 2xi32", "7 : i32"}, "2x1: 7 7");
    row("tf.Reshape", "", {matrix, "[-1, 2] : 2xi32"}, "3x2: 1 2 3 4 5 6");
    row("tf.Reshape unevenly", "", {matrix, "[-1, 4] : 2xi32"},
        "a 2x3 tensor cannot be reshaped to ?x4");
    row("tf.Squeeze", "squeeze_dims = [-3]", {image}, "1x2x2: 1 2 3 4", "f32");
    row("tf.Pack", "axis = -1", {"[1, 2] : 2xi32", "[3, 4] : 2xi32"},
        "2x2: 1 3 2 4");
    row("tf.ReverseV2", "", {matrix, "[1] : 1xi32"}, "2x3: 3 2 1 6 5 4");
    row("tf.PadV2", "", {"[1] : 1xi32", "[[2, 1]] : 1x2xi32", "9 : i32"},
        "4: 9 9 1 9");
    row("tf.Slice", "", {matrix, "[1, 1] : 2xi32", "[1, -1] : 2xi32"},
        "1x2: 5 6");
    row("tf.StridedSlice", "shrink_axis_mask = 1",
        {matrix, "[-1] : 1xi32", "[0] : 1xi32", "[1] : 1xi32"}, "3: 4 5 6");
    row("tf.GatherV2 outside", "", {matrix, "[3] : 1xi32", "1 : i32"},
        "index 3 is out of range for an axis of size 3");
    row("tf.MatMul", "transpose_a = true",
        {"[[1.0, 2.0]] : 1x2xf32", "[[3.0, 4.0]] : 1x2xf32"}, "2x2: 3 4 6 8",
        "f32");
    row("tf.Einsum", R"(equation = "...ab,cb->c...a")",
        {image, "[[1.0, 10.0], [0.0, 1.0]] : 2x2xf32"}, "2x1x1x2: 21 43 2 4",
        "f32");
    row("tf.Conv2D",
        R"(data_format = "NCHW", strides = [1, 1, 2, 1], padding = "EXPLICIT",
        explicit_paddings = [0, 0, 0, 0, 0, 0, 1, 0])",
        {image, "[[[[10.0]], [[1.0]]]] : 1x2x1x1xf32"}, "1x1x1x2: 1 12", "f32");
    row("tf.AvgPool still",
        R"(ksize = [1, 1, 1, 1], strides = [1, 0, 1, 1], padding = "SAME")",
        {image}, "its stride cannot be 0", "f32");
    row("tfl.add with TANH", R"(fused_activation_function = "TANH")",
        {image, image}, "it has no kernel with a fused TANH", "f32");
    row("tf.Relu retyped", "", {image}, "it has no kernel from f32 to i32");
    row("tf.Mul alone", "", {matrix}, "it lacks operand 1");
  }

  void oneOp() {
    QFETCH(QString, attributes);
    QFETCH(QStringList, operands);
    QFETCH(QString, element);
    QFETCH(QString, expected);
    QCOMPARE(resultOf(QString(QTest::currentDataTag()).section(' ', 0, 0),
                      attributes, operands, element),
             expected);
  }

  void runsAMixOfDialectsOnAnyBatch() {
    Interpreter interpreter(parse(R"(
      !q = tensor<?x2x!quant.uniform<i8:f32, 0.5>>
      !t = tensor<?x2xf32>
      func.func @main(%x: !t, %w: tensor<2x2xf32>) -> !t {
        %s = "quantfork.stats"(%x) {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>} : (!t) -> !t
        %q = "quantfork.qcast"(%s) : (!t) -> !q
        %d = "tfl.dequantize"(%q) : (!q) -> !t
        %m = "tf.MatMul"(%d, %w) : (!t, tensor<2x2xf32>) -> !t
        return %m : !t
      })"));
    // Weights that are an input must not be kept from an earlier run.
    std::vector<Numbers> results(8);
    parallelFor(results.size(), [&](size_t i) {
      Tensor x = tensorFrom(std::vector<float>(2 * (i + 1), 1.3f),
                            {int64_t(i + 1), 2});
      Tensor w = tensorFrom(std::vector<float>(4, float(i)), {2, 2});
      results[i] = numbersIn(llvm::cantFail(interpreter.run({x, w}))[0]);
    });
    for (size_t i = 0; i < results.size(); ++i)
      QCOMPARE(results[i], Numbers(2 * (i + 1), 3.0 * i));
    Tensor wide = Tensor::zeros(DType::F32, {1, 3});
    QCOMPARE(toString(interpreter.run({wide, wide}).takeError()),
             "input 0 wants ?x2 f32, but got 1x3 f32");
  }

  void runsTheChosenBranchOfACase() {
    Interpreter interpreter(parse(R"(
      func.func @main(%index: tensor<i32>) -> tensor<i32> {
        %0 = "tf.Case"(%index, %index) {branches = [@same, @twice]} : (tensor<i32>, tensor<i32>) -> tensor<i32>
        return %0 : tensor<i32>
      }
      func.func private @same(%x: tensor<i32>) -> tensor<i32> { return %x : tensor<i32> }
      func.func private @twice(%x: tensor<i32>) -> tensor<i32> {
        %0 = "tf.AddV2"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
        return %0 : tensor<i32>
      })"));
    // An index out of range takes the last branch.
    auto outputs = interpreter.run({tensorFrom<int32_t>({7}, Shape{})});
    QVERIFY2(bool(outputs), toString(outputs.takeError()).c_str());
    QCOMPARE(numbersIn(outputs->front()), Numbers{14});
  }

  void observesEverythingBeforeAnUnknownOp() {
    Interpreter interpreter(parse(R"(
      func.func @main(%x: tensor<f32>) -> tensor<f32> {
        %a = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        %b = "tf.Mystery"(%a) : (tensor<f32>) -> tensor<f32> loc("head")
        return %b : tensor<f32>
      })"));
    Numbers seen;
    auto outputs = interpreter.run({tensorFrom<float>({2}, {})},
                                   [&](mlir::Value, const Tensor &tensor) {
                                     seen.push_back(numbersIn(tensor)[0]);
                                   });
    QCOMPARE(toString(outputs.takeError()),
             "cannot run head (tf.Mystery): irscope has no kernel for Mystery");
    QCOMPARE(seen, (Numbers{2, -2}));
  }

  /// Each kernel meets operands with odd ranks, sizes, types and indices.
  void oddOperandsGiveAResultOrAnError() {
    std::mt19937 random(0);
    auto spoil = [&](const Tensor &tensor) {
      Shape shape = tensor.shape();
      constexpr int64_t kOdd[] = {
          -3, -1, 0, 1, 2, 9, int64_t(1) << 44, INT64_MAX, INT64_MIN};
      if (tensor.dtype() == DType::I32 && tensor.size() && random() % 2) {
        std::vector<int64_t> values = toIntegers(tensor);
        values[random() % values.size()] = kOdd[random() % std::size(kOdd)];
        return tensorFrom(values, shape);
      }
      if (random() % 4 == 0)
        shape.resize(random() % 6, 2);
      else if (!shape.empty())
        shape[random() % shape.size()] = int64_t(random() % 4);
      return Tensor::zeros(random() % 8 ? tensor.dtype() : DType(random() % 16),
                           shape)
          .withQuantizationOf(tensor);
    };
    auto soundOperand = [](mlir::Value value) {
      std::optional<kernels::Element> element = interp::elementOf(value);
      if (!element)
        return Tensor();
      auto type = llvm::cast<mlir::ShapedType>(value.getType());
      return constantData(value).value_or(
          Tensor::zeros(element->dtype,
                        type.hasRank() ? type.getShape().vec() : Shape())
              .withQuantization(element->quantization));
    };
    int refused = 0, computed = 0;
    interp::Program program(entryFunction(*m_referenceOps));
    interp::Run run(program, {});
    for (mlir::Operation &op : entryFunction(*m_referenceOps).front()) {
      interp::Kernel kernel = interp::bindingOf(&op).kernel;
      interp::Site site(&op);
      // An op with many operands gets past its checks only if most are sound.
      unsigned odds = std::max(op.getNumOperands() * 2 / 3, 2u);
      for (int round = 0; round < 60 && kernel; ++round) {
        std::vector<Tensor> operands;
        for (mlir::Value value : op.getOperands()) {
          Tensor tensor = soundOperand(value);
          operands.push_back(tensor && random() % odds == 0 ? spoil(tensor)
                                                            : tensor);
        }
        llvm::SmallVector<const Tensor *> pointers(
            llvm::make_pointer_range(operands));
        std::string refusal = refusalOf(
            [&] { execute(kernel, interp::Call(site, pointers, &run)); });
        ++(refusal.empty() ? computed : refused);
      }
    }
    QVERIFY(refused > 1000 && computed > 1000);
  }

  void theBatchAxisIsOptional() {
    QCOMPARE(divisionOf("1x4x3", {5, 1, 4, 3}), "5 of 1x4x3");
    QCOMPARE(divisionOf("1x4x3", {5, 4, 3}), "5 of 1x4x3");
    QCOMPARE(divisionOf("?x4x3", {5, 4, 3}), "5 of 1x4x3");
    QCOMPARE(divisionOf("?x4x3", {5, 2, 4, 3}), "5 of 2x4x3");
    QCOMPARE(divisionOf("2x4x3", {6, 4, 3}), "3 of 2x4x3");
    QCOMPARE(divisionOf("1x4x3", {4, 3}), "1 of 1x4x3");
    QCOMPARE(divisionOf("?", {7}), "1 of 7");
    QCOMPARE(divisionOf("?x4x3", {5, 3, 4}),
             "input 0 wants ?x4x3 f32, but found 'x' 5x3x4 f64");
    QCOMPARE(divisionOf("?x4", {0, 4}),
             "input 0 wants ?x4 f32, but 'x' 0x4 f64 is empty");
  }

  void arraysAreChosenByNameThenXThenShape() {
    auto chosen = [&](const std::string &inputs,
                      const std::vector<std::string> &names) {
      std::vector<NamedTensor> arrays{
          {"wide", Tensor::zeros(DType::F32, {1, 9})}};
      for (const std::string &name : names)
        arrays.push_back({name, tensorFrom<float>({float(arrays.size())})});
      auto samples = samplesFor(inputs, arrays);
      return samples ? names[size_t(numbersIn((*samples)[0].back())[0]) - 1]
                     : toString(samples.takeError());
    };
    std::string image = R"(%a: tensor<1xf32> loc("image"))";
    QCOMPARE(chosen(image, {"other", "x", "image"}), "image");
    QCOMPARE(chosen(image, {"other", "x"}), "x");
    QCOMPARE(chosen(image, {"y", "other"}), "other");
    QCOMPARE(chosen(image, {"a", "b"}),
             "input 'image' wants 1 f32, and several arrays fit: 'a' 1 f32, "
             "'b' 1 f32; give one of them the input's name");
    QCOMPARE(chosen(image + R"(, %b: tensor<1xf32> loc("image"))",
                    {"image#3", "image#7"}),
             "image#7");
    QCOMPARE(
        chosen(
            image +
                R"(, %b: tensor<1xf32> {tf_saved_model.index_path = ["mask"]})",
            {"a", "mask", "image"}),
        "mask");
  }

  void dataTakesTheInputsType() {
    auto stored = [&](const Tensor &data) {
      return numbersIn(llvm::cantFail(
          samplesFor("%a: tensor<2x!quant.uniform<i8:f32, 0.5:-10>>",
                     {{"x", data}}))[0][0]);
    };
    QCOMPARE(stored(tensorFrom<double>({1.3, 500})), (Numbers{-7, 127}));
    QCOMPARE(stored(tensorFrom<uint8_t>({1, 2})), (Numbers{-8, -6}));
    QCOMPARE(stored(tensorFrom<int8_t>({1, 2})), (Numbers{1, 2}));
    QCOMPARE(toString(samplesFor("%a: tensor<1xi32>",
                                 {{"x", tensorFrom<float>({0.5f})}})
                          .takeError()),
             "input 0 wants 1 i32, which cannot hold the values of 'x' 1 f32");
  }

  void randomDataIsSeededAndInRange() {
    auto function = parse(R"(
      !t = tensor<?x500xf32>
      func.func @main(%x: !t) {
        %s = "quantfork.stats"(%x) {layerStats = dense<[10.0, 20.0]> : tensor<2xf32>} : (!t) -> !t
        return
      })");
    Samples samples = llvm::cantFail(Samples::load("random", function));
    Tensor first = samples[0][0];
    QCOMPARE(difference(llvm::cantFail(Samples::load("random", function))[0][0],
                        first),
             "");
    QVERIFY(!difference(samples[1][0], first).empty());
    ValueRange range = rangeOf(first.values<float>());
    QVERIFY(range.min >= 10 && range.min < 11 && range.max > 19 &&
            range.max <= 20);
    QCOMPARE(
        toString(Samples::load(
                     "random",
                     parse("func.func @main(%x: tensor<1x?xf32>) { return }"))
                     .takeError()),
        "random data needs every size but the batch, and input 0 wants 1x? "
        "f32");
  }
};

QTEST_GUILESS_MAIN(InterpreterTest)
#include "InterpreterTest.moc"
