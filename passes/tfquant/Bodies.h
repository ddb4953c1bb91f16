#pragma once

#include "passes/tfquant/Layers.h"

/// The functions that do a quantized model's arithmetic, in plain tf ops. Each
/// is added at the builder's insertion point, which then stays as it was.
namespace irscope::tfquant {

/// (floats, scale, zero point) to int8.
mlir::func::FuncOp createQuantizeFunction(mlir::OpBuilder &builder,
                                          llvm::StringRef name);
/// (int8, scale, zero point) to floats.
mlir::func::FuncOp createDequantizeFunction(mlir::OpBuilder &builder,
                                            llvm::StringRef name);

/// Why no function can do the work of `call` on these quantized operands, and
/// give a value of `result`'s type; empty when one can.
std::string obstacleToIntegers(mlir::Operation *call,
                               mlir::func::FuncOp composite,
                               mlir::ValueRange operands, mlir::Value result);

/// Does the work of a quantized `call`, with sums in int32. It takes the stored
/// operands, and then a scale and a zero point for each quantized operand and
/// for a quantized result. The result in `type` may be float instead.
mlir::func::FuncOp createLayerFunction(mlir::OpBuilder &builder,
                                       llvm::StringRef name,
                                       mlir::FunctionType type,
                                       mlir::Operation *call,
                                       mlir::func::FuncOp composite);

/// Does the work of a float `call` whose weights are stored as int8. It takes
/// the operands, and then the weights' scale and zero point.
mlir::func::FuncOp createWeightOnlyFunction(mlir::OpBuilder &builder,
                                            llvm::StringRef name,
                                            mlir::FunctionType type,
                                            mlir::Operation *call,
                                            mlir::func::FuncOp composite);

} // namespace irscope::tfquant
