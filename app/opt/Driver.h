#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace irscope {

/// MLIR's driver, but input over a limit is refused, and the output replaces a
/// file only once it is complete.
llvm::LogicalResult runDriver(int argc, char **argv,
                              mlir::DialectRegistry &registry);

} // namespace irscope
