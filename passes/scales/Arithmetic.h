#pragma once

#include "model/tensor/Tensor.h"
#include "model/wire/Scales_generated.h"

#include "mlir/IR/Operation.h"

namespace irscope::scales {

/// Whether `op`, which may be null, is a convolution, a depthwise convolution,
/// a dense layer, an Add or a Sub, whatever its types.
bool canWorkOut(mlir::Operation *op);

/// Goes through the integer arithmetic of one element of such an op's result,
/// with the kernels' own multipliers and rounding. Fills in the stages, the
/// terms and the stored, real and exact values, for the `shape` and `element`
/// of `output`. The interpreter must have accepted these operands.
void workOut(mlir::Operation *op, llvm::ArrayRef<Tensor> operands,
             wire::WorkedOutputT &output);

} // namespace irscope::scales
