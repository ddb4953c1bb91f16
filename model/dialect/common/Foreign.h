#pragma once

#include "mlir/IR/Operation.h"

/// Ops of dialects that are not linked have no traits, so what part they play
/// is told from their shape and their name.
namespace irscope {

/// On each op of a view-only state: a list of the pieces of its text, between
/// which stand the numbers of its regions.
inline constexpr llvm::StringLiteral kSpelling = "irscope.spelling";

/// Whether some of it was read by general rules, and so may not be exact.
bool isViewOnly(mlir::Operation *root);

/// Says that a view-only state cannot be run or written, and what can.
inline constexpr llvm::StringLiteral kViewOnlyRefusal =
    "this IR is view-only: it has ops of dialects that irscope does not link, "
    "which were read by general rules, so it cannot be run, transformed or "
    "exported. Load the dialects with --load-dialect-plugin, name your own "
    "tool with --opt, or print the IR with --mlir-print-op-generic";

bool isNameOfConstant(llvm::StringRef opName);
bool isNameOfExit(llvm::StringRef opName);

bool isForeignConstant(mlir::Operation *op);
/// Whether it leaves its region, as a return or a yield does.
bool isForeignExit(mlir::Operation *op);
bool isForeignFunctionOrModule(mlir::Operation *op);

/// With the properties of an unregistered op, which MLIR keeps apart.
mlir::DictionaryAttr allAttributes(mlir::Operation *op);
/// Null unless it defines a symbol.
mlir::StringAttr symbolNameOf(mlir::Operation *op);

} // namespace irscope
