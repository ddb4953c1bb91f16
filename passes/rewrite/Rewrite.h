#pragma once

#include "mlir/IR/PatternMatch.h"

#include <variant>

namespace irscope {

/// The rewrite's shape is not there, so there is nothing to explain.
struct NoMatch {};

struct Refused {
  mlir::Operation *culprit;
  std::string reason;
  bool needsRetraining;
  std::string fix = {};
  /// Other ops that would have gone, had it applied.
  std::vector<mlir::Operation *> stranded = {};
};

struct Applied {
  mlir::Operation *subject;
  std::string caption;
  std::string detail;
};

using Outcome = std::variant<NoMatch, Refused, Applied>;

/// The shape is there and a condition fails. `culprit` is the op in the way;
/// `reason` is a clause in the user's terms, such as "conv1's result is also
/// read by add". `needsRetraining`: no fix would keep the model's function.
/// `fix` is a sentence on what the model's author can do about it.
inline Outcome refuse(mlir::Operation *culprit, const llvm::Twine &reason,
                      bool needsRetraining = false,
                      const llvm::Twine &fix = "") {
  return Refused{culprit, reason.str(), needsRetraining, fix.str()};
}

/// `subject` is the op left at the centre of the change, or null; it absorbs
/// the ops that were erased. `caption` is one sentence ("Fused relu1 into
/// conv1."), and `detail` may add one on why it holds or what it gains.
inline Outcome applied(mlir::Operation *subject, const llvm::Twine &caption,
                       const llvm::Twine &detail = "") {
  return Applied{subject, caption.str(), detail.str()};
}

/// A named, switchable change. It makes every check before its first edit, and
/// edits only through the rewriter. Ops that it leaves unused are erased for
/// it.
///
/// A new op takes over the identity of an erased op of its own kind, else of
/// the op that it replaces.
struct Rewrite {
  using Apply = std::function<Outcome(mlir::Operation *, mlir::RewriterBase &)>;
  struct Rule {
    /// Empty for any op.
    std::string root;
    Apply apply;
  };

  /// What --disable takes, and the rewrite's own flag: "fuse-relu".
  std::string name;
  std::string summary;
  /// None when plain code applies it, through Recorder::step.
  std::vector<Rule> rules;

  /// Tries `apply(op, rewriter)` at each op of these kinds, inserting before
  /// it.
  template <class... Ops, class Function> Rewrite &&on(Function apply) && {
    (rules.push_back(
         {Ops::getOperationName().str(),
          [apply](mlir::Operation *op, mlir::RewriterBase &rewriter) {
            return Outcome(apply(llvm::cast<Ops>(op), rewriter));
          }}),
     ...);
    return std::move(*this);
  }

  Rewrite &&onAnyOp(Apply apply) && {
    rules.push_back({"", std::move(apply)});
    return std::move(*this);
  }
};

} // namespace irscope
