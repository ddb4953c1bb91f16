#include "tests/fuzz/Lower.h"

#include "passes/catalog/Presets.h"
#include "tests/fuzz/Harness.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"

namespace irscope::fuzz {

void useAndLower(ReadResult read, size_t choice) {
  if (!read.module || !useModule(*read.module))
    return;
  registerPassesOnce();
  llvm::SmallVector<llvm::StringRef> passes;
  llvm::StringRef(findPreset("float")->pipeline).split(passes, ',');
  if (choice % 3 == 0)
    llvm::erase(passes, "tf-shape-inference");
  mlir::PassManager manager(read.module->getContext(), "builtin.module",
                            mlir::OpPassManager::Nesting::Implicit);
  if (failed(mlir::parsePassPipeline(llvm::join(passes, ","), manager)))
    fault("the float pipeline does not parse");
  if (succeeded(manager.run(*read.module)))
    useModule(*read.module);
}

} // namespace irscope::fuzz
