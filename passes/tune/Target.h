#pragma once

#include "passes/rewrite/PassSpec.h"
#include "passes/rewrite/Recorder.h"

namespace irscope {

/// Repairs a tensor, or fails after a diagnostic. The tensor is no cast or
/// range of another.
using Repair = std::function<mlir::LogicalResult(
    mlir::Value tensor, const PassOptions &, Recorder &)>;

/// A pass that repairs the tensor that its option `tensor` names.
PassSpec fixPass(std::string name, std::string summary,
                 std::vector<OptionSpec> options, std::vector<Rewrite> rewrites,
                 Repair repair);

/// Reports "cannot VERB TENSOR: REASON".
mlir::LogicalResult cannot(llvm::StringRef verb, mlir::Value tensor,
                           const llvm::Twine &reason);

/// The operands that read `tensor`, past its casts and its range, in program
/// order.
llvm::SmallVector<mlir::OpOperand *> realUses(mlir::Value tensor);

/// Where a step that changes `tensor` takes place: its producer, or for an
/// input or a constant its first reader.
mlir::Operation *siteOf(mlir::Value tensor);

} // namespace irscope
