#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfl/MathOps.h"
#include "model/tensor/Npy.h"
#include "model/tensor/Visit.h"
#include "passes/calibrate/Passes.h"
#include "passes/fusion/Passes.h"
#include "passes/quant/Passes.h"
#include "passes/weights/Passes.h"
#include "tests/unit/fusion/RandomModel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Verifier.h"

#include <QtTest>

#include <random>

using namespace irscope;

namespace {

constexpr char kRsqrt[] = R"(
  func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
    %0 = "tfl.rsqrt"(%x) : (tensor<1xf32>) -> tensor<1xf32>
    return %0 : tensor<1xf32>
  })";

struct Stage {
  PassSpec pass;
  PassOptions options;
};

/// In decibels; at least 0.1 counts as the signal, for outputs that are dead.
double signalToNoise(const Tensor &expected, const Tensor &actual) {
  double signal = 0, noise = 1e-20;
  for (auto [a, b] :
       llvm::zip_equal(expected.values<float>(), actual.values<float>())) {
    signal += std::max(a * a, 0.01f);
    noise += (a - b) * (a - b);
  }
  return 10 * std::log10(signal / noise);
}

/// What follows calibration in each mode, or stands in for it.
std::vector<Stage> stagesOf(const QString &mode) {
  PassOptions adaptors{{{"emit-quant-adaptor-ops", true}}};
  if (mode == "dynamic" || mode == "fp16") {
    bool isHalf = mode == "fp16";
    return {{prepareDynamicRange(),
             {{{"min-elements-for-weights", int64_t(1)},
               {"enable-float16-quantization", isHalf}}}},
            {quantizeWithHybrids(),
             {{{"enable-dynamic-range-quantization", true},
               {"enable-float16-quantization", isHalf},
               {"check-hybrid-kernels", true}}}},
            {postQuantize(), adaptors}};
  }
  return {
      {prepareQuantize(),
       {{{"post-training-quantize", true},
         {"quantize-signed", mode != "uint8"},
         {"disable-per-channel", mode == "int8 per tensor"},
         {"activation-number-of-bits", int64_t(mode == "int16x8" ? 16 : 8)}}}},
      {quantizeWithHybrids()},
      {postQuantize(), adaptors}};
}

/// Zero, all but zero, or one value for all.
Tensor degenerate(const Shape &shape, std::mt19937 &random) {
  constexpr float kValues[] = {0, 0, 1e-42f, -1e-20f, 1e-7f, 1, -3};
  return tensorFrom(
      std::vector(elementCount(shape), kValues[random() % std::size(kValues)]),
      shape);
}

/// Whether each scale is still positive and finite as a file's float32.
bool hasUsableScales(mlir::ModuleOp module) {
  bool usable = true;
  module.walk([&](mlir::Operation *op) {
    for (mlir::Value result : op->getResults())
      if (std::optional<Quantization> numbers = quantizationOf(result))
        usable &= llvm::all_of(numbers->scales, [](float step) {
          return std::isnormal(step) && step > 0;
        });
  });
  return usable;
}

} // namespace

class QuantTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void everyStepIsValidAndRuns() {
    std::vector<double> decibels;
    for (unsigned seed = 0; seed < 200; ++seed) {
      test::RandomModel model(seed);
      auto module = test::parseModule(model.text(), m_context);
      Tensor expected = model.outputsOf(*module).front();
      if (seed % 2)
        test::runPass(*module, optimize());
      const Stage stages[] = {
          {calibrate(), {{{"data", save(model.input())}}}},
          {prepareQuantize(),
           {{{"post-training-quantize", true}, {"quantize-signed", true}}}},
          {quantizeOps()},
          {postQuantize(), {{{"emit-quant-adaptor-ops", true}}}},
          {optimize()}};
      for (const auto &[pass, options] : stages) {
        mlir::OwningOpRef<mlir::ModuleOp> before = module->clone();
        size_t steps = test::runPass(*module, pass, options).size();
        for (size_t step = 1; step <= steps; ++step) {
          mlir::OwningOpRef<mlir::ModuleOp> state = before->clone();
          test::runPass(*state, pass, options, {.stopAfter = step});
          QCOMPARE(model.outputsOf(*state).front().shape(), expected.shape());
        }
      }
      decibels.push_back(
          signalToNoise(expected, model.outputsOf(*module).front()));
    }
    // A few graphs lose a small result beside a wide range, as in the
    // converter.
    std::ranges::sort(decibels);
    QVERIFY(decibels[decibels.size() / 20] > 20);
    QVERIFY(decibels[decibels.size() / 2] > 35);
    QVERIFY2(decibels[decibels.size() / 2] < 60, "nothing was rounded");
  }

  void degenerateModelsGetUsableScales_data() { addModes(); }
  void degenerateModelsGetUsableScales() {
    QFETCH(QString, mode);
    for (unsigned seed = 0; seed < 60; ++seed) {
      std::mt19937 random(seed);
      test::RandomModel model(seed);
      auto module = test::parseModule(model.text(), m_context);
      module->walk([&](mlir::arith::ConstantOp constant) {
        std::optional<Tensor> data = constantData(constant);
        bool divides =
            llvm::any_of(constant->getUsers(), llvm::IsaPred<tfl::DivOp>);
        if (data && data->dtype() == DType::F32 && !divides && random() % 2)
          constant.setValueAttr(
              attrOf(&m_context, degenerate(data->shape(), random)));
      });
      Tensor input =
          seed % 2 ? model.input() : degenerate(model.input().shape(), random);
      quantizeIn(mode, *module, input);
      QVERIFY2(hasUsableScales(*module), qPrintable(QString::number(seed)));
      QVERIFY(!model.outputsOf(*module).empty());
    }
  }

  void emptyTensorsGetUsableScales_data() { addModes(); }
  void emptyTensorsGetUsableScales() {
    QFETCH(QString, mode);
    auto module = test::parseModule(R"(
      !t = tensor<1x2xf32>
      !none = tensor<0x2xf32>
      func.func @main(%x: !t) -> (!t, tensor<1x0xf32>) {
        %none = arith.constant dense<> : !none
        %bias = arith.constant dense<> : tensor<0xf32>
        %0 = "tfl.add"(%x, %none) {fused_activation_function = "NONE"} : (!t, !none) -> !none
        %1 = "tfl.concatenation"(%0, %x) {axis = 0 : i32, fused_activation_function = "NONE"} : (!none, !t) -> !t
        %2 = "tfl.fully_connected"(%x, %none, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !none, tensor<0xf32>) -> tensor<1x0xf32>
        return %1, %2 : !t, tensor<1x0xf32>
      })",
                                    m_context);
    quantizeIn(mode, *module, tensorFrom<float>({1, -2}, {1, 2}));
    QVERIFY(hasUsableScales(*module));
    QVERIFY(mlir::succeeded(mlir::verify(*module)));
  }

  void rangesCoverAllSamples() {
    std::vector<float> samples(100, 1);
    samples[3] = 0.5;
    samples[98] = 4;
    Calibration result =
        calibrateOn(kRsqrt, save(tensorFrom(samples, {100, 1})));
    QCOMPARE(result.ends, (std::vector<double>{0.5, 4, 0.5, 1 / sqrtf(0.5)}));
    QCOMPARE(result.said, "");
  }

  void anOverwrittenTensorCoversTheResult() {
    // Only %0 is overwritten: %x is an input, %1 is read twice, %3 an output.
    const char *text = R"(
      !t = tensor<2xf32>
      func.func @main(%x: !t) -> !t {
        %0 = tfl.mul %x, %x {fused_activation_function = "NONE"} : !t
        %1 = tfl.add %x, %0 {fused_activation_function = "NONE"} : !t
        %2 = tfl.add %1, %x {fused_activation_function = "NONE"} : !t
        %3 = tfl.add %2, %1 {fused_activation_function = "NONE"} : !t
        return %3 : !t
      })";
    QCOMPARE(calibrateOn(text, save(tensorFrom<float>({1, 2}, {1, 2}))).ends,
             (std::vector<double>{1, 2, 1, 6, 2, 6, 3, 8, 5, 14}));
  }

  void badDataIsNamed() {
    std::vector<float> samples(100, 1);
    samples[70] = samples[90] = NAN;
    Calibration result =
        calibrateOn(kRsqrt, save(tensorFrom(samples, {100, 1})));
    QVERIFY(result.failed);
    QVERIFY(
        result.said.contains("sample 70: the data for input 0 holds a NaN"));
  }

  void anInfiniteResultGetsNoRange() {
    Calibration result =
        calibrateOn(kRsqrt, save(tensorFrom<float>({1, 0, 2}, {3, 1})));
    QCOMPARE(result.ends, (std::vector<double>{0, 2}));
    QVERIFY(result.said.contains("result is NaN or infinite on sample 1"));
  }

  void withoutDataItSaysWhatToPass() {
    Calibration result = calibrateOn(kRsqrt, "");
    QVERIFY(result.failed);
    QVERIFY(result.said.contains("pass --data FILE.npz"));
    QVERIFY(calibrateOn(kRsqrt, "random").said.contains("on random data"));
  }

  void rangesInTheModelNeedNoData() {
    test::RandomModel model(0);
    auto module = test::parseModule(model.text(), m_context);
    QVERIFY(
        !test::runPass(*module, calibrate(), {{{"data", save(model.input())}}})
             .empty());
    QVERIFY(test::runPass(*module, calibrate()).empty());
  }

private:
  struct Calibration {
    bool failed = false;
    QString said;
    std::vector<double> ends;
  };

  static void addModes() {
    QTest::addColumn<QString>("mode");
    for (const char *mode :
         {"int8", "int8 per tensor", "int16x8", "uint8", "dynamic", "fp16"})
      QTest::newRow(mode) << mode;
  }

  void quantizeIn(const QString &mode, mlir::ModuleOp module,
                  const Tensor &samples) {
    // A result that is not finite gets no range, with a warning.
    mlir::ScopedDiagnosticHandler quiet(&m_context, [](mlir::Diagnostic &said) {
      return mlir::success(said.getSeverity() !=
                           mlir::DiagnosticSeverity::Error);
    });
    if (mode.contains("int"))
      test::runPass(module, calibrate(), {{{"data", save(samples)}}});
    for (const auto &[pass, options] : stagesOf(mode))
      test::runPass(module, pass, options);
  }

  std::string save(const Tensor &samples) {
    std::string path = m_folder.filePath("samples.npz").toStdString();
    writeNpz(path, std::vector<NamedTensor>{{"x", samples}});
    return path;
  }

  Calibration calibrateOn(const std::string &text, const std::string &data) {
    auto module = test::parseModule(text, m_context);
    Calibration result;
    mlir::ScopedDiagnosticHandler handler(&m_context, [&](mlir::Diagnostic &d) {
      result.said += QString::fromStdString(d.str());
      return mlir::success();
    });
    try {
      test::runPass(*module, calibrate(), {{{"data", data}}});
    } catch (const Error &) {
      result.failed = true;
    }
    module->walk([&](mlir::Operation *op) {
      if (std::optional<Range> range = statsRange(op))
        result.ends.insert(result.ends.end(), {range->min, range->max});
    });
    return result;
  }

  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  QTemporaryDir m_folder;
};

QTEST_APPLESS_MAIN(QuantTest)
#include "QuantTest.moc"
