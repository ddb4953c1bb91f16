#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/timeline/patterns/Follower.h"

namespace irscope {

/// Records an upstream pass as rewrites: one for each pattern that applies, and
/// one for whatever changes between two attempts.
class PatternRecorder final : public Follower {
public:
  /// `record` gets the rewrites and their events. The states after the rewrites
  /// that are `wanted`, counted from 1 and in order, are copied.
  PatternRecorder(Draft &draft, unsigned step, wire::StepT &record,
                  llvm::ArrayRef<uint32_t> wanted = {});

  void finish() override;
  std::map<uint32_t, Draft> takeCopies() { return std::move(m_copies); }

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
  llvm::ArrayRef<uint32_t> m_wanted;
  unsigned m_initialOps;
  std::map<uint32_t, Draft> m_copies;
  llvm::DenseMap<mlir::OperationName, uint32_t> m_kinds;
};

} // namespace irscope
