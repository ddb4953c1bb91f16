#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/timeline/patterns/Follower.h"

namespace irscope {

/// Records an upstream pass as rewrites: one for each pattern that applies, and
/// one for whatever changes between two attempts.
class PatternRecorder final : public Follower {
public:
  /// Copies of the states after some rewrites, by their sites.
  using Copies = llvm::StringMap<Draft>;

  /// `record` gets the rewrites and their events, and `wanted` the states whose
  /// sites it has.
  PatternRecorder(Draft &draft, unsigned step, wire::StepT &record,
                  Copies *wanted = nullptr);

  void finish() override;

private:
  void noteOtherChanges(const Attempt &attempt,
                        const Changes &changes) override;
  size_t notePattern(const mlir::Pattern &pattern, const Attempt &attempt,
                     const Changes &changes) override;
  void takeBack(size_t rewrites) override;

  void addOther(const char *name, const Changes &changes,
                mlir::ConversionPatternRewriter *conversion);
  void add(wire::RewriteT rewrite, const Changes &changes,
           mlir::ConversionPatternRewriter *conversion);
  void addEvent(uint64_t op, mlir::OperationName was, mlir::OperationName is,
                wire::Fate fate, uint64_t heir = 0);

  wire::StepT &m_record;
  Copies *m_wanted;
  unsigned m_initialOps;
  /// How often each rewrite has applied to each subject.
  llvm::StringMap<unsigned> m_turns;
  llvm::DenseMap<mlir::OperationName, uint32_t> m_kinds;
};

} // namespace irscope
