#pragma once

#include "model/dialect/quantfork/QuantforkOps.h"
#include "passes/quant/Scales.h"

#include "mlir/IR/PatternMatch.h"

/// TensorFlow's quantizer notes a scale as a quantfork.qcast and a dcast, where
/// the TFLite converter has a Quantize and a Dequantize.
namespace irscope::tfquant {

using QCast = quantfork::QuantizeCastOp;
using DCast = quantfork::DequantizeCastOp;
using SCast = quantfork::StorageCastOp;
using Scale = mlir::quant::QuantizedType;

/// Marks a qcast that the model was trained with, and so must keep.
constexpr llvm::StringLiteral kTrained = "irscope.trained";

/// Whether the op only moves or picks values, so that it can work on their
/// stored integers. An average counts too.
bool keepsScale(mlir::Operation *op);

/// The tensor that `value` is a cast or a range of.
mlir::Value beforeCasts(mlir::Value value);
/// What a sentence calls that tensor.
std::string mentionValue(mlir::Value value);
/// The scale behind an operand's dcast, or null.
Scale inputScale(mlir::Value operand);
/// The qcast that alone reads a result, and its scale; or null.
QCast castAfter(mlir::Value result);
Scale resultScale(mlir::Value result);
/// Whether a scale is signed and has 8 bits, with one step for all values.
bool isPlainInt8(Scale scale);

/// The location of an op that is named after `value`, and then `role`.
mlir::Location namedAfter(mlir::Value value, llvm::StringRef role);

/// A volatile qcast and a dcast, at the insertion point.
DCast createCasts(mlir::OpBuilder &builder, mlir::Value value, Scale scale);
/// Gives a scale to what one operand reads, and leaves other readers alone.
void scaleOperand(mlir::RewriterBase &rewriter, mlir::OpOperand &use,
                  Scale scale);

/// The plain integers of a quantized value; any other value as it is.
mlir::Value storedIntegers(mlir::OpBuilder &builder, mlir::Value value);
/// Replaces an op whose result is quantized with the integers that it stores.
void replaceWithStored(mlir::RewriterBase &rewriter, mlir::Operation *op,
                       mlir::Value stored);

} // namespace irscope::tfquant
