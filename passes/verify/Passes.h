#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

PassSpec runtimeVerify();

/// What that pass checks of one op. Fails after an error diagnostic.
mlir::LogicalResult verifyForRuntime(mlir::Operation *op);

} // namespace irscope
