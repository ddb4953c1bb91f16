#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/rewrite/Editor.h"
#include "passes/rewrite/Journal.h"
#include "passes/rewrite/PassSpec.h"
#include "passes/rewrite/Recorder.h"
#include "passes/rewrite/Worklist.h"

#include "llvm/ADT/StringSet.h"

namespace irscope {

/// The ops that are no constants, last first. Reading it is many times faster
/// than walking a large module.
struct Roster {
  struct Entry {
    mlir::Operation *op;
    mlir::OperationName kind;
    bool isUnused;
  };
  std::vector<Entry> entries;
};

/// What a pass works out about the whole module before it starts. Most passes
/// change nothing, and then the next one can start from the same.
struct Survey {
  unsigned ops = 0;
  Journal::Prints prints;
  std::optional<Roster> roster;
};

struct RunSettings {
  /// The step's number, from which new ops' ids are made.
  unsigned step = 0;
  llvm::StringSet<> disabled;
  /// A replay stops after this many rewrites.
  size_t stopAfter = SIZE_MAX;
  /// Stands in for Recorder::job; without it, jobs are simply computed.
  std::function<Recorder::Numbers(Recorder::Compute)> job;
  /// The applications to leave out, by siteKey(), as their source spells them.
  std::map<uint64_t, std::string> skips;
  /// What sites call the input's ops.
  const std::unordered_map<uint64_t, std::string> *names = nullptr;
  /// Gets the events and skips. Without it, they and sites are not worked out.
  wire::StepT *record = nullptr;
  /// Hears how many rewrites have applied, after each.
  std::function<void(size_t)> afterRewrite;
  /// Holds the module's survey or nothing, both before and after the run.
  std::optional<Survey> *survey = nullptr;
};

/// A refusal that still holds when the pass ends.
struct StandingRefusal {
  mlir::Operation *op;
  wire::RefusalT refusal;
};

/// One run of one of our passes, which records each rewrite.
///
/// It has its own worklist in place of MLIR's greedy driver, which erases ops
/// outside any rewrite and cannot be stopped after a given one.
class PassRun final : public Recorder {
public:
  /// Every op that is no constant must be in `lineages`, which is kept so.
  PassRun(mlir::ModuleOp module, Lineages &lineages, RunSettings settings);

  mlir::LogicalResult run(const std::vector<Phase> &phases);

  bool changed() const { return m_droppedConstants || !m_applied.empty(); }
  std::vector<wire::RewriteT> &applications() { return m_applied; }
  /// In program order.
  std::vector<StandingRefusal> refusals() const;

  bool step(llvm::StringRef rewrite, mlir::Operation *at,
            llvm::function_ref<Outcome(mlir::RewriterBase &)> change) override;
  bool finished() const override {
    return m_applied.size() >= m_settings.stopAfter;
  }
  Numbers job(Compute compute) override;

private:
  mlir::LogicalResult applyRules(const std::vector<Rewrite> &rewrites);
  void dropUnusedConstants();
  uint64_t idOf(mlir::Operation *op) const;
  Outcome skip(llvm::StringRef rewrite, mlir::Operation *at,
               const std::string &site);
  std::string siteText(llvm::StringRef rewrite, uint64_t op,
                       unsigned turn) const;
  const Roster &roster();
  void schedule(mlir::Operation *op);
  void scheduleDependents(mlir::Operation *op);

  mlir::ModuleOp m_module;
  Lineages &m_lineages;
  RunSettings m_settings;
  IdSource m_ids;
  Editor m_editor;
  std::optional<Survey> m_survey;
  unsigned m_initialOps;
  bool m_droppedConstants = false;
  std::optional<Journal> m_journal;
  /// For each rewrite at each op: how often it has applied, or plain code has
  /// tried it. Rules are tried again and again, so their tries do not count.
  llvm::DenseMap<uint64_t, unsigned> m_turns;
  bool m_isPlainCode = false;
  std::vector<wire::RewriteT> m_applied;
  llvm::DenseMap<mlir::Operation *, std::vector<wire::RefusalT>> m_refusals;

  /// Absent once the module has changed.
  std::optional<Roster> m_roster;
  Worklist m_worklist;
  /// How often the rules in hand have been tried on the whole module.
  unsigned m_sweeps = 0;
  /// The op that a rewrite is being tried at; once that is erased, its id.
  std::variant<uint64_t, mlir::Operation *> m_at;
};

/// The rewrite that every phase of rules starts with.
Rewrite removeUnused();

} // namespace irscope
