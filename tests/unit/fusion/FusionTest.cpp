#include "model/interp/Interpreter.h"
#include "model/interp/Samples.h"
#include "model/tensor/Convert.h"
#include "passes/catalog/Catalog.h"
#include "passes/fusion/Passes.h"
#include "tests/support/Files.h"
#include "tests/unit/fusion/RandomModel.h"

#include <QtTest>

#include <set>

using namespace irscope;

namespace {

bool agree(const Tensor &expected, const Tensor &actual) {
  float largest = 1;
  for (float value : expected.values<float>())
    largest = std::max(largest, std::abs(value));
  return expected.shape() == actual.shape() &&
         std::ranges::equal(expected.values<float>(), actual.values<float>(),
                            [&](float a, float b) {
                              return std::abs(a - b) <= 1e-4 * largest;
                            });
}

/// The real values that a module's one function gives for a seeded sample; none
/// if it cannot be run, or gives what is not finite.
std::vector<Tensor> finiteOutputsOf(mlir::ModuleOp module) {
  mlir::func::FuncOp function = *module.getOps<mlir::func::FuncOp>().begin();
  auto samples = llvm::expectedToOptional(Samples::load("random", function));
  auto outputs =
      samples
          ? llvm::expectedToOptional(Interpreter(function).run((*samples)[0]))
          : std::nullopt;
  std::vector<Tensor> values;
  for (const Tensor &output : outputs.value_or(std::vector<Tensor>())) {
    values.push_back(realValues(output));
    if (!std::ranges::all_of(values.back().values<float>(),
                             [](float value) { return std::isfinite(value); }))
      return {};
  }
  return values;
}

} // namespace

class FusionTest : public QObject {
  Q_OBJECT
  mlir::MLIRContext m_context{mlir::MLIRContext::Threading::DISABLED};
  std::vector<PassSpec> m_passes = {pushTransposes(), optimizeBroadcasts(),
                                    optimize(), optimizeBatchMatMul(),
                                    optimizeOpOrder()};
  /// The rewrites whose results have been compared.
  std::set<std::string> m_checked;

private Q_SLOTS:
  void everyStepKeepsTheResults() {
    for (unsigned seed = 0; seed < 3000; ++seed) {
      test::RandomModel model(seed, seed >= 1000);
      auto module = test::parseModule(model.text(), m_context);
      std::vector<Tensor> expected = model.outputsOf(*module);
      // Each pass is sometimes the first to see a graph.
      for (size_t turn = seed; turn <= seed + m_passes.size(); ++turn) {
        const PassSpec &pass = m_passes[turn % m_passes.size()];
        for (unsigned count = 1;; ++count) {
          mlir::OwningOpRef<mlir::ModuleOp> copy = module->clone();
          auto steps = test::runPass(*copy, pass, {}, {.stopAfter = count});
          if (steps.size() < count) {
            module = std::move(copy);
            break;
          }
          m_checked.insert(steps.back().name);
          QVERIFY2(std::ranges::equal(expected, model.outputsOf(*copy), agree),
                   (steps.back().caption + "\n" + model.text()).c_str());
        }
      }
    }
  }

  /// So a rewrite's lit test is also a test of its values.
  void litTestsKeepTheirResults() {
    QDir folder(test::projectFile("tests/lit/fusion").c_str());
    for (const QFileInfo &entry : folder.entryInfoList({"*.mlir"})) {
      QFile file(entry.filePath());
      QVERIFY(file.open(QFile::ReadOnly));
      auto all = test::parseModule(file.readAll().toStdString(), m_context);
      for (auto function : all->getOps<mlir::func::FuncOp>())
        for (const PassSpec &pass : m_passes) {
          mlir::OwningOpRef module = mlir::ModuleOp::create(all->getLoc());
          module->push_back(function.clone());
          std::vector<Tensor> expected = finiteOutputsOf(*module);
          if (expected.empty())
            break;
          for (const wire::RewriteT &step : test::runPass(*module, pass))
            m_checked.insert(step.name);
          QVERIFY2(
              std::ranges::equal(expected, finiteOutputsOf(*module), agree),
              (pass.name + " on " + function.getName().str()).c_str());
        }
    }
  }

  void everyRewriteWasChecked() {
    std::string missed;
    for (const PassSpec &pass : m_passes)
      for (const Rewrite &rewrite :
           rewritesOf(pass.phases(defaultOptions(pass))))
        if (!m_checked.contains(rewrite.name))
          missed += rewrite.name + " ";
    QCOMPARE(missed.c_str(), "");
  }
};

QTEST_APPLESS_MAIN(FusionTest)
#include "FusionTest.moc"
