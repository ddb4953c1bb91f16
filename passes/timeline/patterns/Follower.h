#pragma once

#include "passes/timeline/State.h"
#include "passes/timeline/patterns/Tracker.h"

namespace mlir {
class ConversionPatternRewriter;
} // namespace mlir

namespace irscope {

/// Follows a draft's ops through an upstream pass, settling their identities
/// after each pattern that applies.
class Follower : public Tracker {
public:
  Follower(Draft &draft, unsigned step);

  /// Once the pass has ended.
  virtual void finish();

  mlir::LogicalResult tryPatterns(mlir::Operation *op,
                                  mlir::PatternRewriter &rewriter, Apply apply,
                                  const Callbacks &driver) final;
  void destroying(mlir::Operation *op) final;

protected:
  /// A driver's attempt on one op.
  struct Attempt {
    /// Null once it has been replaced or erased.
    mlir::Operation *op;
    mlir::OperationName kind;
    /// Set while the driver keeps replaced ops, so as to be able to go back.
    mlir::ConversionPatternRewriter *conversion;
  };

  /// What no pattern did, before this attempt.
  virtual void noteOtherChanges(const Attempt &, const Changes &) {}
  /// Returns what takeBack() gets if the conversion goes back on it.
  virtual size_t notePattern(const mlir::Pattern &, const Attempt &,
                             const Changes &) {
    return 0;
  }
  virtual void takeBack(size_t) {}

  Draft &m_draft;

private:
  /// The one whose pattern is at work. What that starts is a part of it.
  Attempt *m_attempt = nullptr;
};

/// Finds the ops of `after` that took over from ops of `before` that are gone:
/// an equal op that their reader now reads, or a reader that was built anew.
void noteAbsorptions(const State &before, Draft &after);

} // namespace irscope
