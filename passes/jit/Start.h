#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope::jit {

/// Adds the function kStart, which calls `entry` and prints its results. Fails
/// after a diagnostic.
mlir::LogicalResult addStart(mlir::ModuleOp module, llvm::StringRef entry);

} // namespace irscope::jit
