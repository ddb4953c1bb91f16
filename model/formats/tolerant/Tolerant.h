#pragma once

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace irscope::tolerant {

/// Reads text that has ops in the custom syntax of dialects that are not
/// linked. MLIR's parser still reads all other ops, and reports their errors.
/// The module is view-only, and is not verified: `config` must not ask for it.
/// Null after an error diagnostic.
mlir::OwningOpRef<mlir::ModuleOp> read(const llvm::SourceMgr &sources,
                                       const mlir::ParserConfig &config);

} // namespace irscope::tolerant
