#include "passes/weights/Passes.h"
#include "tests/unit/fusion/RandomModel.h"

#include <QtTest>

using namespace irscope;

namespace {

/// The noise's share of the power; an output that is dead counts as 0.1.
double noiseIn(const Tensor &actual, const Tensor &expected) {
  double signal = 0, noise = 0;
  for (auto [a, b] :
       llvm::zip_equal(expected.values<float>(), actual.values<float>())) {
    signal += std::max(a * a, 0.01f);
    noise += (a - b) * (a - b);
  }
  return noise / signal;
}

} // namespace

class WeightsTest : public QObject {
  Q_OBJECT
private Q_SLOTS:
  void everyStepIsValidAndClose_data() {
    QTest::addColumn<bool>("half");
    QTest::addColumn<double>("mostNoise");
    QTest::newRow("int8") << false << 1e-2;
    QTest::newRow("float16") << true << 1e-4;
  }

  void everyStepIsValidAndClose() {
    QFETCH(bool, half);
    QFETCH(double, mostNoise);
    const std::pair<PassSpec, PassOptions> stages[] = {
        {prepareDynamicRange(),
         {{{"min-elements-for-weights", int64_t(1)},
           {"enable-float16-quantization", half}}}},
        {quantizeWithHybrids(),
         {{{"enable-dynamic-range-quantization", true},
           {"enable-float16-quantization", half}}}},
        {decomposeHybrids(), {}}};
    int rounded = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
      test::RandomModel model(seed);
      auto module = test::parseModule(model.text(), m_context);
      Tensor expected = model.outputsOf(*module).front();
      for (const auto &[pass, options] : stages) {
        mlir::OwningOpRef<mlir::ModuleOp> before = module->clone();
        for (size_t step = test::runPass(*module, pass, options).size();
             step > 0; --step) {
          mlir::OwningOpRef<mlir::ModuleOp> state = before->clone();
          test::runPass(*state, pass, options, {.stopAfter = step});
          QCOMPARE_LT(noiseIn(model.outputsOf(*state).front(), expected),
                      mostNoise);
        }
      }
      rounded += noiseIn(model.outputsOf(*module).front(), expected) > 0;
    }
    QCOMPARE_GT(rounded, 20);
  }

private:
  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
};

QTEST_APPLESS_MAIN(WeightsTest)
#include "WeightsTest.moc"
