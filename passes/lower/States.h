#pragma once

#include "mlir/IR/Value.h"

namespace irscope::lower {

/// Whether a recurrent op writes to this operand.
bool isState(mlir::OpOperand &use);

} // namespace irscope::lower
