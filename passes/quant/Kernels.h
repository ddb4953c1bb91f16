#pragma once

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Operation.h"

namespace irscope {

/// Whether TFLite can run this kind of op on quantized tensors at all.
bool hasIntegerKernel(mlir::Operation *op);
/// Whether it can do so with activations stored as in `scale`.
bool hasIntegerKernel(mlir::Operation *op, mlir::quant::QuantizedType scale);

/// Whether each float that the op reads or writes has been given a scale.
bool hasScalesAround(mlir::Operation *op);

/// Whether the op's attributes say that its kernel takes quantized tensors, as
/// a custom op's may.
bool isMarkedQuantizable(mlir::Operation *op);
/// Whether they say that it reads quantized tensors and writes floats.
bool isMarkedToWriteFloats(mlir::Operation *op);

/// Whether the kernel does not rescale, so that the op's inputs and results
/// must all have one scale.
bool sharesScale(mlir::Operation *op);

/// For a Transpose or a Reshape whose input has a scale for each channel: those
/// scales, along the axis where the channels end up. Null if there is none.
mlir::quant::QuantizedType movedChannelScales(mlir::Operation *op);

/// Whether the kernel dictates its result's scale, as Softmax's does.
bool hasFixedScale(mlir::Operation *op);
/// That scale, for a result of this width and signedness.
mlir::quant::QuantizedType fixedScale(mlir::Operation *op, unsigned bits,
                                      bool isSigned);

} // namespace irscope
