#include "passes/timeline/patterns/Follower.h"

#include "model/dialect/common/Constants.h"
#include "passes/timeline/patterns/Steadier.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace irscope {
namespace {

/// Differs once an op has been changed in place.
llvm::hash_code printOf(Operation *op) {
  return llvm::hash_combine(op->getRawDictionaryAttrs(), op->hashProperties(),
                            llvm::hash_combine_range(op->getOperands()),
                            llvm::hash_combine_range(op->getResultTypes()));
}

} // namespace

Follower::Follower(Draft &draft, unsigned step)
    : Tracker(draft.lineages, step), m_draft(draft) {
  // Constants have no identity, but a caption may name them.
  draft.module->walk([&](Operation *op) { m_lineages.try_emplace(op); });
}

void Follower::finish() {
  // MLIR adds implicit terminators without passing the hook.
  m_draft.module->walk([&](Operation *op) { placed(op); });
  settle();
  m_draft.module->walk([&](Operation *op) {
    if (isConstantOp(op))
      m_lineages.erase(op);
  });
}

void Follower::destroying(Operation *op) {
  if (m_attempt && m_attempt->op == op)
    m_attempt->op = nullptr;
  Tracker::destroying(op);
}

LogicalResult Follower::tryPatterns(Operation *op, PatternRewriter &rewriter,
                                    Apply apply, const Callbacks &driver) {
  if (m_attempt)
    return apply(driver);
  auto *conversion = dynamic_cast<ConversionPatternRewriter *>(&rewriter);
#if LLVM_VERSION_MAJOR >= 22 // Before that, every conversion can go back.
  if (conversion && !conversion->getConfig().allowPatternRollback)
    conversion = nullptr;
#endif
  Attempt attempt{op, op->getName(), conversion};
  noteOtherChanges(attempt, settle());

  uint64_t root = idOf(op);
  llvm::hash_code print = conversion ? printOf(op) : llvm::hash_code(0);
  llvm::SaveAndRestore<Attempt *> atWork(m_attempt, &attempt);
  bool isTakenBack = false;
  std::optional<Steadier> steadier;
  auto begin = [&](const Pattern &pattern) {
    if (driver.canApply && !driver.canApply(pattern))
      return false;
    if (Steadier::isNeededBy(pattern))
      steadier.emplace(rewriter, m_lineages);
    return true;
  };
  auto failedOne = [&](const Pattern &pattern) {
    steadier.reset();
    if (driver.onFailure)
      driver.onFailure(pattern);
    if (std::exchange(isTakenBack, false))
      settle();
  };
  auto applied = [&](const Pattern &pattern) {
    steadier.reset();
    size_t retired = retirements();
    // A conversion's pattern either changes its op or replaces it.
    if (conversion && attempt.op && printOf(op) == print)
      retire(std::exchange(attempt.op, nullptr));
    size_t mark = notePattern(pattern, attempt, settle(root));
    // A conversion now converts the new ops, and goes back if it cannot.
    llvm::SaveAndRestore<Attempt *> done(m_attempt, nullptr);
    if (!driver.onSuccess || succeeded(driver.onSuccess(pattern)))
      return success();
    if (conversion) {
      takeBack(mark);
      reinstateAfter(retired);
      attempt.op = op;
      isTakenBack = true;
    }
    return failure();
  };
  return apply({begin, failedOne, applied});
}

void noteAbsorptions(const State &before, Draft &after) {
  DenseMap<uint64_t, Operation *> later(after.lineages.size());
  for (const auto &[op, lineage] : after.lineages)
    later[lineage.id] = op;
  // Those that became several ops have their heirs already.
  DenseSet<uint64_t> placed;
  for (const auto &[op, lineage] : after.lineages)
    placed.insert_range(lineage.sources);
  auto idOf = [&](Operation *op) {
    auto found = before.lineages().find(op);
    return found == before.lineages().end() ? 0 : found->second.id;
  };
  DenseMap<Operation *, Lineage> absorbed;
  // Readers first, so that a whole chain is followed.
  before.module()->walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](Operation *op) {
        uint64_t id = idOf(op);
        if (!id || later.contains(id) || placed.contains(id) ||
            op->use_empty() || isConstantOp(op))
          return;
        OpOperand &use = *op->use_begin();
        Operation *was = use.getOwner(), *heir = later.lookup(idOf(was));
        if (!heir)
          return;
        if (heir->getName() == was->getName() &&
            heir->getNumOperands() == was->getNumOperands()) {
          heir = heir->getOperand(use.getOperandNumber()).getDefiningOp();
          if (!heir || heir->getName() != op->getName())
            return;
        }
        later[id] = heir;
        const Lineage &gone = before.lineages().at(op);
        absorbed[heir].id = id;
        absorbed[heir].sources.push_back(id);
        llvm::append_range(absorbed[heir].sources, gone.sources);
      });
  for (const auto &[heir, all] : absorbed)
    absorb(after.lineages[heir], all);
}

} // namespace irscope
