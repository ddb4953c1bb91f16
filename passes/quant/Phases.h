#pragma once

#include "passes/rewrite/PassSpec.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace irscope {

/// A phase that only fails, for options that make no sense.
Phase failWith(std::string message);

/// A phase of plain code that treats each function with a body by itself.
Phase forEachFunction(
    std::vector<Rewrite> rewrites,
    std::function<void(mlir::func::FuncOp, Recorder &)> treat);
/// The same for each function's body, and each body of a loop or a branch.
Phase forEachBlock(std::vector<Rewrite> rewrites,
                   std::function<void(mlir::Block &, Recorder &)> treat);
/// The function's own ops that `wanted` accepts, which a phase can go through
/// while it adds and erases others.
std::vector<mlir::Operation *>
opsWhere(mlir::func::FuncOp function,
         llvm::function_ref<bool(mlir::Operation *)> wanted);
std::vector<mlir::Operation *>
opsWhere(mlir::Block &block,
         llvm::function_ref<bool(mlir::Operation *)> wanted);

/// Leaves nameless constants as the converter's rewrite driver does: equal ones
/// merged, and all at the top. With `asArith` they become arith.constant.
/// After `mergesStates`, tfl-split-merged-operands must part them again.
Phase hoistConstants(bool asArith = false, bool mergesStates = false);

} // namespace irscope
