#pragma once

#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// Sees what MLIR's own code does on this thread, for as long as it lives.
///
/// MLIR's actions tell of a pattern's attempt, but not whether it applied, and
/// a pass keeps its listener to itself. So this program defines a few of
/// libMLIR's functions, which the dynamic linker prefers, and passes each call
/// on.
class Hooks {
public:
  /// What a driver hears of each pattern that is tried. Any may be null.
  struct Callbacks {
    llvm::function_ref<bool(const mlir::Pattern &)> canApply;
    llvm::function_ref<void(const mlir::Pattern &)> onFailure;
    llvm::function_ref<mlir::LogicalResult(const mlir::Pattern &)> onSuccess;
  };
  using Apply = llvm::function_ref<mlir::LogicalResult(const Callbacks &)>;

  Hooks();
  Hooks(const Hooks &) = delete;
  virtual ~Hooks();

  /// An op, new or not, has been put in a block. It may be incomplete.
  virtual void placed(mlir::Operation *op) = 0;
  virtual void destroying(mlir::Operation *op) = 0;
  /// A driver wants its patterns tried on `op`, which `apply` does.
  virtual mlir::LogicalResult tryPatterns(mlir::Operation *op,
                                          mlir::PatternRewriter &rewriter,
                                          Apply apply,
                                          const Callbacks &driver) = 0;

protected:
  /// Hides `work` from the hooks.
  static void unseen(llvm::function_ref<void()> work);
};

} // namespace irscope
