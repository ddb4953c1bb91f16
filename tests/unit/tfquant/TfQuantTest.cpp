#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Quantization.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Npy.h"
#include "model/tensor/Visit.h"
#include "passes/catalog/Catalog.h"
#include "tests/unit/fusion/RandomModel.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

#include <QtTest>
#include <random>

using namespace irscope;

namespace {

/// One seeded layer, with or without a bias and an activation, and an input.
class RandomLayer {
public:
  static constexpr unsigned kKinds = 8;

  explicit RandomLayer(unsigned seed) : m_random(seed) {
    int64_t in = size(1, 5), out = size(1, 6), height = size(5, 8);
    Shape image = {1, height, size(5, 8), in};
    switch (seed % kKinds) {
    case 0:
      layer("Conv2D", image, {size(1, 3), size(1, 3), in, out}, window(2));
      break;
    case 1:
      layer("DepthwiseConv2dNative", image, {size(1, 3), 2, in, 1}, window(2));
      out = in;
      break;
    case 2:
      layer("DepthwiseConv2dNative", image, {2, size(1, 3), in, 2}, window(2));
      out = 2 * in;
      break;
    case 3:
      layer("Conv3D", {1, 5, height, 5, in}, {2, 2, 3, in, out}, window(3));
      break;
    case 4:
      layer("MatMul", {1, 40 * in}, {40 * in, out}, "");
      break;
    case 5:
      layer("MatMul", {1, 40 * in}, {out, 40 * in}, "transpose_b = true");
      break;
    case 6:
      layer("BatchMatMulV2", image, {height, in, out}, "");
      break;
    default:
      layer("Einsum", image, {in, 3, out}, R"(equation = "abcd,def->abcef")");
    }
    if (size(0, 1)) {
      constant("%b", {out});
      follow("BiasAdd", ", %b", ", " + typeOf({out}));
    }
    if (int64_t activation = size(0, 2))
      follow(activation == 1 ? "Relu" : "Relu6");
  }

  std::string text() const {
    return llvm::formatv("func.func @main(%x: {0}) -> tensor<*xf32> {{\n{1}"
                         "return %{2} : tensor<*xf32>\n}",
                         typeOf(input.shape()), m_body, m_last);
  }

  Tensor input;

private:
  int64_t size(int64_t least, int64_t most) {
    return least + int64_t(m_random() % (most - least + 1));
  }

  /// Off centre, so that zero points are not 0.
  Tensor values(const Shape &shape) {
    std::vector<float> numbers(elementCount(shape));
    for (float &number : numbers)
      number = float(size(-1000, 1500)) / 1000;
    return tensorFrom(numbers, shape);
  }

  static std::string typeOf(const Shape &shape) {
    return "tensor<" + shapeText(shape) + "xf32>";
  }

  std::string window(int axes) {
    std::string stride = std::to_string(size(1, 2));
    std::string dilation = stride == "1" ? std::to_string(size(1, 2)) : "1";
    auto list = [&](const std::string &value) {
      return "[1, " + llvm::join(std::vector(axes, value), ", ") + ", 1]";
    };
    return "strides = " + list(stride) + ", dilations = " + list(dilation) +
           (size(0, 1) ? R"(, padding = "SAME")" : R"(, padding = "VALID")");
  }

  void constant(const char *name, const Shape &shape) {
    Tensor data = values(shape);
    m_body +=
        llvm::formatv("{0} = arith.constant dense<\"0x{1}\"> : {2}\n", name,
                      llvm::toHex(llvm::ArrayRef(data.values<uint8_t>().data(),
                                                 data.bytes().size())),
                      typeOf(shape));
  }

  void layer(const char *op, const Shape &inputShape, const Shape &weights,
             const std::string &attributes) {
    input = values(inputShape);
    constant("%w", weights);
    m_body += llvm::formatv(
        "%0 = \"tf.{0}\"(%x, %w) {{{1}} : ({2}, {3}) -> tensor<*xf32>\n", op,
        attributes, typeOf(inputShape), typeOf(weights));
  }

  void follow(const char *op, const char *operand = "",
              const std::string &type = "") {
    m_body += llvm::formatv(
        "%{0} = \"tf.{1}\"(%{2}{3}) : (tensor<*xf32>{4}) -> tensor<*xf32>\n",
        m_last + 1, op, m_last, operand, type);
    ++m_last;
  }

  std::mt19937 m_random;
  std::string m_body;
  int m_last = 0;
};

Tensor outputOf(mlir::ModuleOp module, const Tensor &input) {
  if (failed(mlir::verify(module)))
    throw Error("a pass broke the module");
  auto outputs = Interpreter(entryFunction(module)).run({input});
  if (!outputs)
    throw Error(llvm::toString(outputs.takeError()));
  return outputs->front();
}

double largestDifference(const Tensor &a, const Tensor &b) {
  double largest = 0;
  for (auto [x, y] : llvm::zip_equal(a.values<float>(), b.values<float>()))
    largest = std::max<double>(largest, std::abs(x - y));
  return largest;
}

double largestMagnitude(const Tensor &values) {
  return largestDifference(values, Tensor::zeros(DType::F32, values.shape()));
}

bool has(mlir::ModuleOp module, llvm::StringRef text) {
  std::string printed;
  llvm::raw_string_ostream(printed) << module;
  return llvm::StringRef(printed).contains(text);
}

} // namespace

class TfQuantTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  /// The float layer between qcasts and dcasts says what the integers must be.
  void integerFunctionsGiveTheFloatFunctionsResults() {
    size_t values = 0, unequal = 0;
    for (unsigned seed = 0; seed < 20 * RandomLayer::kKinds; ++seed) {
      RandomLayer layer(seed);
      auto module = test::parseModule(layer.text(), m_context);
      Tensor exact = outputOf(*module, layer.input);
      std::string data = m_folder.filePath("x.npz").toStdString();
      writeNpz(data, std::vector<NamedTensor>{{"x", layer.input}});
      bool floatOutput = seed % 3 == 0;

      run(*module, layer, "quant-lift-quantizable-spots-as-functions");
      QCOMPARE(largestDifference(exact, outputOf(*module, layer.input)), 0.0);
      run(*module, layer, "calibrate", {{{"data", data}}});
      run(*module, layer, "quant-prepare-quantize",
          {{{"post-training-quantize", true},
            {"enable-per-channel-quantization", seed % 5 < 3}}});
      Tensor simulated = outputOf(*module, layer.input);
      mlir::Operation *last =
          entryFunction(*module).front().back().getOperand(0).getDefiningOp();
      double step = quantizationOf(last->getOperand(0))->scales[0];
      run(*module, layer, "quant-quantize");
      run(*module, layer, "quant-quantize-composite-functions",
          {{{"target-opset", std::string(floatOutput ? "XLA" : "TF")}}});
      QVERIFY2(!has(*module, "quantfork") && !has(*module, "@composite_"),
               layer.text().c_str());

      Tensor result = outputOf(*module, layer.input);
      if (floatOutput) {
        QVERIFY(largestDifference(result, exact) <
                0.02 * largestMagnitude(exact) + 0.25);
        continue;
      }
      // A sum that lies half-way between two steps may round either way.
      QVERIFY2(largestDifference(result, simulated) < 1.01 * step,
               layer.text().c_str());
      for (auto [a, b] :
           llvm::zip_equal(result.values<float>(), simulated.values<float>()))
        unequal += std::abs(a - b) > step / 2;
      values += result.size();
    }
    QVERIFY(unequal * 1000 < values);
  }

  void weightOnlyFunctionsStayNearTheFloatOnes() {
    for (unsigned seed = 0; seed < 6 * RandomLayer::kKinds; ++seed) {
      RandomLayer layer(seed);
      auto module = test::parseModule(layer.text(), m_context);
      Tensor exact = outputOf(*module, layer.input);
      run(*module, layer, "quant-lift-quantizable-spots-as-functions");
      run(*module, layer, "quant-quantize-composite-functions",
          {{{"quantization-method", std::string("weight_only")},
            {"enable-per-channel-quantization", seed % 3 > 0}}});
      QVERIFY(has(*module, "xi8>") && !has(*module, "@composite_"));
      QVERIFY(largestDifference(exact, outputOf(*module, layer.input)) <
              0.01 * largestMagnitude(exact) + 0.15);
    }
  }

private:
  /// Also checks that the state after each rewrite is valid, and runs.
  static void run(mlir::ModuleOp module, const RandomLayer &layer,
                  llvm::StringRef name, const PassOptions &options = {}) {
    const PassSpec &pass = *findOurPass(name);
    mlir::OwningOpRef<mlir::ModuleOp> before = module.clone();
    size_t steps = test::runPass(module, pass, options).size();
    for (size_t step = 1; step < steps; ++step) {
      mlir::OwningOpRef<mlir::ModuleOp> state = before->clone();
      test::runPass(*state, pass, options, {.stopAfter = step});
      outputOf(*state, layer.input);
    }
  }

  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  QTemporaryDir m_folder;
};

QTEST_APPLESS_MAIN(TfQuantTest)
#include "TfQuantTest.moc"
