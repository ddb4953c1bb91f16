#pragma once

#include "mlir/IR/Operation.h"

namespace irscope {

/// Tensor names live in locations: a NameLoc, or a FusedLoc with one part for
/// each result. The parts of a single result's FusedLoc are the ops fused into
/// it, joined with ';' as the converter does. Inputs are named by
/// tf.entry_function, else by their own location. Empty when there is no name.
std::string tensorName(mlir::Value value);
/// The name that a function gives its result; empty when there is none.
std::string outputName(mlir::Operation *function, unsigned index);
/// The location that gives an op's results these names.
mlir::Location locationOfNames(mlir::MLIRContext *context,
                               llvm::ArrayRef<llvm::StringRef> names);

/// "Conv2D" for tfl.conv_2d and tf.Conv2D; a custom op's own code.
std::string titleOf(mlir::Operation *op);
/// What each operand is to a call that TensorFlow's quantizer made: "input",
/// "weights", "input_scale"… None for any other op.
std::vector<std::string> callOperandNames(mlir::Operation *op);
/// The short name on an op's card and in captions: "conv2d_3" for
/// model/conv2d_3/Conv2D. Empty when it has no name.
std::string labelOf(mlir::Operation *op);
/// The label, else "the Conv2D": what a sentence calls the op.
std::string mention(mlir::Operation *op);

} // namespace irscope
