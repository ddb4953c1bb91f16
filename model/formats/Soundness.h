#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope {

/// Refuses what MLIR's verifier lets through, and no model can hold: a tensor
/// whose size overflows, and a tf or tfl op that depends on its own result.
/// Whatever multiplies sizes or follows operands relies on this. A view-only
/// module is never verified as a whole, so this verifies our ops in it.
mlir::LogicalResult checkSoundness(mlir::ModuleOp module);

} // namespace irscope
