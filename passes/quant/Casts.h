#pragma once

#include "model/dialect/common/Quantization.h"
#include "model/dialect/tfl/CoreOps.h"

#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// Marks a Quantize that a pass added, and that may go if no integer op comes
/// to need it. The others are part of what the model computes.
constexpr llvm::StringLiteral kVolatile = "volatile";
/// Marks a Quantize to which a scale of the model's own was passed on.
constexpr llvm::StringLiteral kPropagated = "propagated";

/// A value's element type, if that is uniformly quantized; else null.
mlir::quant::QuantizedType scaleOf(mlir::Value value);
/// The integers behind an operand: itself, or its Dequantize's input; or null.
mlir::Value integersRead(mlir::Value operand);
/// Their scale, or null.
mlir::quant::QuantizedType scaleRead(mlir::Value operand);
/// The scale of the Quantize that alone reads a result, or null.
mlir::quant::QuantizedType scaleWritten(mlir::Value result);
/// Whether any activation in the function has a range or a scale.
bool carriesRanges(mlir::func::FuncOp function);
bool carriesRanges(mlir::Block &block);
/// A Quantize, a Dequantize or a range. `op` may be null.
bool isCastOrRange(mlir::Operation *op);

bool isFloatTensor(mlir::Value value);
llvm::SmallVector<mlir::OpOperand *> floatOperands(mlir::Operation *op);
llvm::SmallVector<mlir::Value> floatResults(mlir::Operation *op);

/// Moves the insertion point to after `value` and the casts that follow it.
void insertAfterCasts(mlir::OpBuilder &builder, mlir::Value value);
/// A Quantize of `value`, named after it, at the insertion point.
tfl::QuantizeOp createQuantize(mlir::OpBuilder &builder, mlir::Value value,
                               mlir::quant::QuantizedType scale);
tfl::DequantizeOp createDequantize(mlir::OpBuilder &builder,
                                   mlir::Value integers);
/// A Quantize and a Dequantize, at the insertion point.
tfl::DequantizeOp createCasts(mlir::OpBuilder &builder, mlir::Value value,
                              mlir::quant::QuantizedType scale,
                              bool isVolatile = true);
/// Puts the casts between an activation and all of its readers.
void giveScale(mlir::RewriterBase &rewriter, mlir::Value value,
               mlir::quant::QuantizedType scale, bool isVolatile = true);
/// Makes an op write its result with `scale`. If the result has another, its
/// readers get that one through a requantization.
void giveResultScale(mlir::RewriterBase &rewriter, mlir::Value result,
                     mlir::quant::QuantizedType scale);
/// Gives a scale to what one operand reads. A constant's other readers are left
/// alone; an operand that has another scale is requantized.
void giveScale(mlir::RewriterBase &rewriter, mlir::OpOperand &use,
               mlir::quant::QuantizedType scale);
void setScale(mlir::RewriterBase &rewriter, tfl::QuantizeOp quantize,
              mlir::quant::QuantizedType scale);

/// Notes a tensor's range, in place of any that it has, and returns the note.
/// With an axis there is a range for each channel.
mlir::Operation *setRange(mlir::RewriterBase &rewriter, mlir::Value tensor,
                          llvm::ArrayRef<Range> ranges, int axis = -1);
void setRange(mlir::RewriterBase &rewriter, mlir::Operation *note,
              llvm::ArrayRef<Range> ranges, int axis = -1);

/// The tensor that `value` is a cast or a range of.
mlir::Value originOf(mlir::Value value);
/// What a sentence calls that tensor: "conv1's result", "input x".
std::string mentionTensor(mlir::Value value);
/// "Gave conv1's result scale 0.02, zero point -128."
std::string gaveText(mlir::Value value, mlir::quant::QuantizedType scale);

} // namespace irscope
