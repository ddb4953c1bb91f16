#pragma once

#include "passes/rewrite/Editor.h"
#include "passes/timeline/patterns/Hooks.h"

namespace irscope {

/// Keeps the identities of a module's ops while MLIR's own code changes it, at
/// a cost in proportion to the changes.
class Tracker : public Hooks {
public:
  /// An op that has come or gone.
  struct Mention {
    mlir::OperationName kind;
    mlir::Location location;
    Lineage lineage;
    bool isCounted, isDrawn, isConstant, hasRegions;
    /// Of one that came.
    mlir::Operation *op = nullptr;
    /// Into the other list of its Changes: the op with the same identity, or
    /// -1.
    int partner = -1;
    /// Of one that became several: the new op that absorbed it, or -1.
    int heir = -1;
  };
  struct Changes {
    std::vector<Mention> came, went;
  };

  /// New ids are made from `step`. `lineages` covers every op but constants.
  Tracker(Lineages &lineages, unsigned step);

  /// Gives the ops that have come an identity: that of an op that went from the
  /// same location, or else a new one. Returns what happened since the last
  /// call. If that was one pattern, `root` is the id of its op, and what it
  /// made is related to what it erased wherever that was.
  Changes settle(std::optional<uint64_t> root = std::nullopt);
  /// Counts an op as gone, although it is still there.
  void retire(mlir::Operation *op);
  bool isRetired(mlir::Operation *op) const { return m_retired.contains(op); }
  /// Takes back all retirements but the first `count`.
  void reinstateAfter(size_t count);
  size_t retirements() const { return m_retirements.size(); }
  /// Of counted ops, as of the last settle().
  int growth() const { return m_growth; }

  void placed(mlir::Operation *op) override;
  void destroying(mlir::Operation *op) override;

protected:
  Mention mentionOf(mlir::Operation *op) const;
  /// 0 for a constant, and for an op that is not settled.
  uint64_t idOf(mlir::Operation *op) const;

  Lineages &m_lineages;

private:
  void noteGone(mlir::Operation *op);
  static void passOnIdentities(Changes &changes, bool byLocation);

  uint64_t newId(const Mention &op, uint64_t root);

  unsigned m_step;
  llvm::DenseMap<uint64_t, unsigned> m_namesakes;
  int m_growth = 0;
  /// In order; an op that has gone again is null.
  std::vector<mlir::Operation *> m_came;
  llvm::DenseMap<mlir::Operation *, size_t> m_cameAt;
  std::vector<Mention> m_went;
  llvm::DenseSet<mlir::Operation *> m_retired;
  std::vector<mlir::Operation *> m_retirements;
};

} // namespace irscope
