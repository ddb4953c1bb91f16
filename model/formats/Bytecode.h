#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irscope {

/// Null after an error diagnostic.
mlir::OwningOpRef<mlir::ModuleOp> readBytecode(const llvm::MemoryBuffer &file,
                                               mlir::MLIRContext &context);

/// Fails, after an error diagnostic, only for bytecode that is over a limit.
mlir::LogicalResult checkBytecodeLimits(const llvm::MemoryBuffer &file,
                                        mlir::MLIRContext &context);

} // namespace irscope
