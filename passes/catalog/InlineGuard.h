#pragma once

namespace mlir {
class PassManager;
}

namespace irscope {

/// Makes MLIR's `inline` fail at once where it would go over the limit of ops.
/// Forty functions that each call the next twice would fill any memory.
void guardInlining(mlir::PassManager &manager);

} // namespace irscope
