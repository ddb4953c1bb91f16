#pragma once

#include "model/Hash.h"
#include "model/capture/Capture.h"

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/SetVector.h"

namespace irscope {

class Symbols;

/// Hands out the ids of new ops. They follow from the seed alone, so the same
/// application makes the same ids on a replay, and whatever else is switched.
class IdSource {
public:
  explicit IdSource(uint64_t seed) : m_seed(seed) {}
  uint64_t next() { return Hash().add(m_seed).add(++m_count); }

private:
  uint64_t m_seed, m_count = 0;
};

/// An op with this many operands is looked at only where they changed. Else a
/// rewrite in each of the branches that it joins would take quadratic time.
inline bool isWide(mlir::Operation *op) {
  return op->getNumOperands() > 64 && op->getNumRegions() == 0;
}
/// Wide ops that were edited in place, and the operands that are now others.
using Rewired = llvm::DenseMap<mlir::Operation *, llvm::SmallVector<unsigned>>;

/// Adds `from`, and all that went into it, to the sources of `heir`.
void absorb(Lineage &heir, const Lineage &from);

/// The rewriter that rewrites get. It notes what each one does, and from that
/// works out which op became which.
class Editor : public mlir::RewriterBase, mlir::RewriterBase::Listener {
public:
  Editor(mlir::MLIRContext *context, Lineages &lineages, IdSource &ids);
  ~Editor() override;

  /// Ends an application: erases the ops that it left unused, and passes on the
  /// identities of all erased ops. Returns the ops that are worth another look.
  /// `subject` becomes null if it is no op of the graph.
  std::vector<mlir::Operation *> finish(mlir::Operation *&subject);

  /// Keeps this application's new ops from taking the identities of erased ops
  /// that are merely of the same kind. `rewriter` is the one a rewrite got.
  static void startAfresh(mlir::RewriterBase &rewriter) {
    static_cast<Editor &>(rewriter).m_startsAfresh = true;
  }

  /// They follow the edits. `rewriter` is the one a rewrite got.
  static Symbols &symbols(mlir::RewriterBase &rewriter) {
    return *static_cast<Editor &>(rewriter).m_symbols;
  }

  /// The counted ops whose identities ended in the last application.
  const std::vector<uint64_t> &removed() const { return m_removed; }
  /// Of the last application; without ops that are new, or changed their width.
  const Rewired &rewired() const { return m_rewired; }
  /// How many counted ops the edits have added.
  int growth() const { return m_growth; }
  /// Hears of each op just before it is erased.
  std::function<void(mlir::Operation *)> onErase;

  void startOpModification(mlir::Operation *op) override;
  void finalizeOpModification(mlir::Operation *op) override;
  void cancelOpModification(mlir::Operation *op) override;

private:
  struct Erased {
    mlir::OperationName kind;
    Lineage lineage;
    /// The op whose results took the place of its own.
    mlir::Operation *replacement;
  };

  void notifyOperationInserted(mlir::Operation *op,
                               InsertPoint previous) override;
  void notifyOperationModified(mlir::Operation *op) override;
  void notifyOperationReplaced(mlir::Operation *op,
                               mlir::ValueRange replacement) override;
  void notifyOperationErased(mlir::Operation *op) override;

  void noteProducer(mlir::Value operand);
  void noteProducers(mlir::Operation *op);
  void noteRewiring(mlir::Operation *op);
  void eraseUnused();
  void passOnIdentities(mlir::Operation *subject);

  Lineages &m_lineages;
  IdSource &m_ids;
  std::unique_ptr<Symbols> m_symbols;
  int m_growth = 0;
  std::vector<uint64_t> m_removed;
  Rewired m_rewired;

  // Of the application in progress. Erased ops leave m_alive, and stay in the
  // lists, which keep the order of events.
  llvm::DenseSet<mlir::Operation *> m_alive;
  std::vector<mlir::Operation *> m_inserted, m_touched, m_maybeUnused;
  /// Into m_inserted, for the ops that are still there.
  llvm::DenseMap<mlir::Operation *, size_t> m_insertions;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> m_replacements;
  /// The ops that m_erased names as replacements.
  llvm::DenseSet<mlir::Operation *> m_standIns;
  std::vector<Erased> m_erased;
  Rewired m_rewiring;
  /// Ops of which any operand may have changed.
  llvm::DenseSet<mlir::Operation *> m_reshaped;
  /// The wide op that is being edited, and the operands that it had.
  mlir::Operation *m_editing = nullptr;
  std::vector<mlir::Value> m_operands;
  bool m_startsAfresh = false;
};

} // namespace irscope
