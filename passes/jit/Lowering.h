#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope::jit {

/// Takes a module to the LLVM dialect with upstream's passes, from wherever it
/// is on its way there. Fails after a diagnostic.
mlir::LogicalResult lowerToLlvm(mlir::ModuleOp module);

} // namespace irscope::jit
