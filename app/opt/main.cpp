#include "app/opt/Driver.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Dialects.h"
#include "passes/catalog/Plugins.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"

namespace cl = llvm::cl;

int main(int argc, char **argv) {
  irscope::CatalogPass::Flags flags;
  cl::opt<bool, true> explainRefusals(
      "explain-refusals", cl::location(flags.explainRefusals),
      cl::desc("Say why each rewrite that nearly applied did not"));
  cl::opt<bool, true> explainRewrites(
      "explain-rewrites", cl::location(flags.explainRewrites),
      cl::desc("Print the caption of each rewrite that applied"));
  cl::list<std::string, std::vector<std::string>> disabled(
      "disable", cl::location(flags.disabled), cl::CommaSeparated,
      cl::desc("Switch off these rewrites"));

  irscope::registerPasses(flags);
  // MLIR's driver would go on without a plugin that it cannot load, and would
  // make no flags of a plugin's passes.
  std::vector<char *> others =
      irscope::loadPlugins(argc, argv, [](const std::string &cause) {
        llvm::errs() << "irscope-opt: " << cause << "\n";
        std::_Exit(1);
      });
  argc = int(others.size());
  argv = others.data();
  mlir::DialectRegistry registry;
  irscope::addAllDialects(registry);
  return mlir::asMainReturnCode(irscope::runDriver(argc, argv, registry));
}
