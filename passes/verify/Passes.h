#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

PassSpec runtimeVerify();

/// What that pass checks of one op. Fails after an error diagnostic.
/// `asConverter` is as for tfl::runtimeFault().
mlir::LogicalResult verifyForRuntime(mlir::Operation *op,
                                     bool asConverter = false);

} // namespace irscope
