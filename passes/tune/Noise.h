#pragma once

#include "model/interp/Samples.h"
#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// Quantizes a copy of a calibrated model as int8 would, in place.
mlir::LogicalResult quantizePlainly(mlir::ModuleOp copy, PassOptions options);

/// For each tensor of a calibrated function: the mean squared error that int8
/// leaves in its values other than zero, from all that comes before it too.
mlir::FailureOr<llvm::DenseMap<mlir::Value, double>>
accumulatedNoise(mlir::func::FuncOp function, const Samples &samples,
                 const PassOptions &options);

} // namespace irscope
