#pragma once

#include "mlir/IR/Operation.h"

namespace irscope {

/// The operand whose memory TFLite reuses for `op`'s result, or null. TFLite's
/// calibrator reads an op's inputs again after running it, so such an operand's
/// range comes to cover the result's.
mlir::Value overwrittenOperand(mlir::Operation *op);

} // namespace irscope
