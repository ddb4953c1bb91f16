#pragma once

#include "model/formats/dump/Assembler.h"
#include "passes/timeline/Inputs.h"

#include "llvm/ADT/StringSet.h"

#include <deque>

namespace irscope {

/// Makes a timeline's steps of a dump. Each state is parsed once, in order, to
/// match its ops with the one before. Then only the identities are kept, and a
/// state that is wanted later is parsed again.
class DumpReader {
public:
  /// Lists the steps in `inputs`, and reads the first.
  DumpReader(dump::Dump dump, Inputs &inputs);

  /// Fails only when no state at all can be read.
  llvm::Error readThrough(unsigned last, llvm::ArrayRef<uint32_t> fatalSteps,
                          const Report &report);
  bool isRead() const {
    return m_isFinal && m_records.size() == m_steps.size();
  }

  /// Of a step that has been read, or else of the nearest before it that has a
  /// state.
  llvm::Expected<StatePtr> state(unsigned step, Detail detail);

private:
  struct Record {
    /// The step whose pieces last changed the state.
    unsigned owner = 0;
    /// Of its ops but the constants, in the order of a walk.
    std::vector<Lineage> lineages;
  };

  void list();
  void read(unsigned step);
  /// Whether an earlier state that could not be read has left this one unknown.
  bool isBehind(const dump::Step &step) const;
  void accept(unsigned step, Draft draft, const State *before);
  void fail(unsigned step, const std::string &message);
  mlir::OwningOpRef<mlir::ModuleOp> emptyModule() const;
  void settle(mlir::ModuleOp module) const;
  void label(Draft &draft);
  llvm::Expected<StatePtr> parseAgain(unsigned step);
  void keep(unsigned step, StatePtr state);
  void place(wire::DiagnosticT &diagnostic) const;

  dump::Dump m_dump;
  Inputs &m_inputs;
  dump::Assembler m_assembler;
  std::vector<dump::Step> m_steps;
  /// Until then, m_steps is only an outline.
  bool m_isFinal = false;
  std::vector<Record> m_records;
  /// Whether the latest state comes from a print of the whole module.
  bool m_isComplete = false;
  /// The functions whose latest print could not be read; "" for the module.
  llvm::StringSet<> m_behind;

  /// The names of ops that have none of their own, by id; and by stem, how many
  /// have been given.
  llvm::DenseMap<uint64_t, mlir::LocationAttr> m_labels;
  llvm::StringMap<unsigned> m_labelCounts;
  /// The most recently used first.
  std::deque<std::pair<unsigned, StatePtr>> m_kept;
};

} // namespace irscope
