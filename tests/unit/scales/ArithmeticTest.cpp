#include "passes/scales/Arithmetic.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Convert.h"
#include "model/wire/Terms.h"
#include "passes/scales/Products.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

#include <QTest>

#include <random>

using namespace irscope;
using llvm::formatv;

namespace {

/// A function of one random quantized op, whose operands are its arguments.
class RandomOp {
public:
  RandomOp(unsigned seed, std::string storage)
      : m_random(seed), m_storage(std::move(storage)) {}

  std::string convolution(bool isDepthwise) {
    int64_t groups = between(1, 3), depth = isDepthwise ? 1 : between(1, 5);
    int64_t outputs = groups * between(1, 3);
    int64_t height = between(1, 3), width = between(1, 3);
    std::string options =
        formatv("dilation_h_factor = {0} : i32, dilation_w_factor = {1} : i32, "
                "stride_h = {2} : i32, stride_w = {3} : i32, padding = \"{4}\"",
                between(1, 2), between(1, 2), between(1, 3), between(1, 3),
                between(0, 1) ? "SAME" : "VALID");
    Shape image{between(1, 2), between(5, 8), between(5, 8), groups * depth};
    if (isDepthwise)
      return layer("depthwise_conv_2d",
                   options + ", depth_multiplier = " +
                       std::to_string(outputs / groups) + " : i32",
                   image, {1, height, width, outputs}, 3);
    return layer("conv_2d", options, image, {outputs, height, width, depth}, 0);
  }

  std::string dense() {
    int64_t depth = between(1, 40);
    return layer("fully_connected",
                 formatv("keep_num_dims = {0}, weights_format = \"DEFAULT\"",
                         between(0, 1) == 1),
                 {between(1, 2), between(1, 3), depth}, {between(1, 6), depth},
                 0);
  }

  std::string sum() {
    const char *kind = between(0, 1) ? "add" : "sub";
    Shape left{between(1, 3), 3, 4}, right{between(0, 1) ? 3 : 1, 4};
    if (between(0, 1))
      std::swap(left, right);
    if (m_storage == "i16" && between(0, 2) == 0)
      return function(
          kind, "pot_scale_int16 = true",
          {typeOf(left, activation(0x1p-10)),
           typeOf(right, activation(std::ldexp(1, -between(10, 13))))},
          activation(0x1p-10));
    double first = scale(), second = scale();
    return function(
        kind, "pot_scale_int16 = false",
        {typeOf(left, activation(first)), typeOf(right, activation(second))},
        activation((first + second) * factor(0.5, 2)));
  }

  Tensor dataFor(mlir::Value argument) {
    auto type = llvm::dyn_cast<mlir::ShapedType>(argument.getType());
    if (!type)
      return {};
    auto grid = quantizationOf(argument);
    Tensor numbers = Tensor::allocate(DType::I64, type.getShape().vec());
    bool isBias = !grid;
    for (int64_t &number : numbers.mutableValues<int64_t>())
      number = isBias ? between(-9000, 9000)
                      : between(grid->storageMin, grid->storageMax);
    return cast(numbers, *dtypeOf(type.getElementType()))
        .withQuantization(grid ? std::make_shared<Quantization>(*grid)
                               : nullptr);
  }

private:
  int64_t between(int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(m_random);
  }
  double factor(double low, double high) {
    return std::uniform_real_distribution(low, high)(m_random);
  }
  double scale() {
    return factor(0.002, 0.05) / (m_storage == "i16" ? 256 : 1);
  }
  int64_t zeroPoint() {
    return m_storage == "i16"  ? 0
           : m_storage == "u8" ? between(60, 200)
                               : between(-70, 70);
  }
  std::string activation(double scale) {
    return formatv("!quant.uniform<{0}:f32, {1:e15}:{2}>", m_storage, scale,
                   zeroPoint());
  }
  static std::string typeOf(const Shape &shape, const std::string &element) {
    return formatv("tensor<{0:$[x]}x{1}>", llvm::iterator_range(shape),
                   element);
  }

  std::string layer(const char *kind, const std::string &options,
                    const Shape &input, const Shape &weights, int axis) {
    double from = scale(), step = factor(0.002, 0.02);
    std::string element =
        formatv("!quant.uniform<i8<-127:127>:f32, {0:e15}>", step);
    if (m_storage == "u8") {
      element = activation(step);
    } else if (between(0, 1)) {
      std::vector<std::string> steps;
      for (int64_t channel = 0; channel < weights[axis]; ++channel)
        steps.push_back(formatv("{0:e15}", step * factor(0.5, 2)));
      element = "!quant.uniform<i8<-127:127>:f32:" + std::to_string(axis) +
                ", {" + llvm::join(steps, ", ") + "}>";
    }
    const char *bias = m_storage == "i16" && between(0, 1) ? "i64" : "i32";
    // Now and then the multiplier is over 1.
    double spread = between(0, 9) ? factor(30, 900) : factor(0.3, 2);
    return function(kind, options,
                    {typeOf(input, activation(from)), typeOf(weights, element),
                     between(0, 3) ? typeOf({weights[axis]}, bias) : "none"},
                    activation(from * step * spread));
  }

  std::string function(const char *kind, const std::string &options,
                       const std::vector<std::string> &operands,
                       const std::string &result) {
    std::vector<std::string> names, arguments;
    for (const std::string &type : operands) {
      names.push_back("%a" + std::to_string(names.size()));
      arguments.push_back(names.back() + ": " + type);
    }
    const char *activations[] = {"NONE", "NONE", "RELU", "RELU6",
                                 "RELU_N1_TO_1"};
    return "func.func @main(" + llvm::join(arguments, ", ") +
           ") {\n %0 = \"tfl." + kind + "\"(" + llvm::join(names, ", ") +
           ") {" + options + ", fused_activation_function = \"" +
           activations[between(0, 4)] + "\"} : (" + llvm::join(operands, ", ") +
           ") -> tensor<*x" + result + ">\n return\n}";
  }

  std::mt19937 m_random;
  std::string m_storage;
};

std::map<std::string, double> figuresOf(const wire::WorkedOutputT &output) {
  std::map<std::string, double> figures;
  for (const auto &stage : output.stages)
    for (const auto &equation : stage->equations)
      figures[equation->name] = equation->numbers[0];
  return figures;
}

/// What a person gets by following the formulas on show.
double rescaleByHand(std::map<std::string, double> figures) {
  using Exact = long double;
  int shift = int(figures["shift"]);
  Exact accumulator = figures["accumulator"];
  if (figures.contains("short fraction"))
    return double(std::floor(
        std::ldexp(accumulator * figures["short fraction"], shift - 15) + 0.5));
  Exact high = std::floor(
      std::ldexp(accumulator * figures["fraction"], std::max(shift, 0) - 31) +
      0.5);
  return double(std::round(std::ldexp(high, std::min(shift, 0))));
}

} // namespace

class ArithmeticTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void equalsTheInterpreter_data() {
    QTest::addColumn<QString>("kind");
    QTest::addColumn<QString>("storage");
    for (const char *kind : {"convolution", "depthwise", "dense", "sum"})
      for (const char *storage : {"i8", "u8", "i16"})
        QTest::addRow("%s %s", kind, storage) << kind << storage;
  }

  void equalsTheInterpreter() {
    QFETCH(QString, kind);
    QFETCH(QString, storage);
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    context.loadDialect<tfl::TflDialect, mlir::func::FuncDialect,
                        mlir::quant::QuantDialect>();
    int elements = 0, unclamped = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
      RandomOp random(seed, storage.toStdString());
      std::string text = kind == "sum" ? random.sum()
                         : kind == "dense"
                             ? random.dense()
                             : random.convolution(kind == "depthwise");
      auto module = mlir::parseSourceString<mlir::ModuleOp>(
          text, {&context, /*verifyAfterParse=*/false});
      QVERIFY2(module, text.c_str());
      mlir::Operation *op =
          &module->getBody()->front().getRegion(0).front().front();
      std::vector<Tensor> operands;
      for (mlir::Value operand : op->getOperands())
        operands.push_back(random.dataFor(operand));
      auto results = evaluate(op, operands);
      if (!results)
        QFAIL((llvm::toString(results.takeError()) + "\n" + text).c_str());

      const Tensor &result = results->front();
      for (int64_t place = 0; place < result.size();
           place += 1 + result.size() / 37) {
        wire::WorkedOutputT output;
        output.shape = result.shape();
        output.element = wire::coordinatesOf(result.shape(), place);
        scales::workOut(op, operands, output);
        QVERIFY2(output.stored == scales::storedAt(result, place),
                 text.c_str());
        auto figures = figuresOf(output);
        if (figures.contains("rescaled"))
          QCOMPARE(figures["rescaled"], rescaleByHand(figures));
        ++elements;
        if (figures["unclamped"] != figures["stored"])
          continue;
        ++unclamped;
        // Two roundings, or 15 bits of fraction on a 16-bit result.
        double steps = std::abs(output.real - output.exact) /
                       result.quantization()->scales[0];
        QVERIFY2(steps <= (storage == "i16" ? 1.6 : 0.76), text.c_str());
      }
    }
    // Clamped results would agree whatever the arithmetic.
    QVERIFY(unclamped > elements / 4);
  }
};

QTEST_APPLESS_MAIN(ArithmeticTest)
#include "ArithmeticTest.moc"
