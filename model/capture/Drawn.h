#pragma once

#include "mlir/IR/BuiltinOps.h"

/// Which parts of a module a snapshot shows.
namespace irscope {

/// The functions and modules that get a graph. `first` comes first, or the
/// entry function if that is null.
std::vector<mlir::Operation *> graphOwners(mlir::ModuleOp module,
                                           mlir::Operation *first);

/// Ops that only leave their region are drawn as its outputs.
bool isExit(mlir::Operation &op);
/// TensorFlow's graphs and islands are drawn as the ops that they hold.
void forEachDrawn(mlir::Region &region,
                  llvm::function_ref<void(mlir::Operation &)> visit);
/// Calibration ranges are shown on their tensor, and not as ops.
mlir::Value drawnSourceOf(mlir::Value value);

} // namespace irscope
