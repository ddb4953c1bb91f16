#include "passes/timeline/patterns/Tracker.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"

using namespace mlir;

namespace irscope {

Tracker::Tracker(Lineages &lineages, unsigned step)
    : m_lineages(lineages), m_step(step) {}

uint64_t Tracker::idOf(Operation *op) const {
  auto found = m_lineages.find(op);
  return found == m_lineages.end() ? 0 : found->second.id;
}

/// It follows from where the op was made and not from when, since some passes
/// take functions in another order each time.
uint64_t Tracker::newId(const Mention &op, uint64_t root) {
  for (Operation *around = op.op; !root && (around = around->getParentOp());)
    root = idOf(around);
  Hash hash = Hash().add(m_step).add(root).add(op.kind.getStringRef());
  unsigned earlier = m_namesakes[hash]++;
  return hash.add(earlier);
}

Tracker::Mention Tracker::mentionOf(Operation *op) const {
  // Only a call's count depends on what is around it, which may be gone.
  bool counts = isa<func::CallOp>(op) || isCounted(op);
  return {op->getName(),
          op->getLoc(),
          m_lineages.lookup(op),
          counts,
          counts || op->hasSuccessors(),
          isConstantOp(op),
          op->getNumRegions() != 0};
}

void Tracker::placed(Operation *op) {
  if (!m_lineages.contains(op) &&
      m_cameAt.try_emplace(op, m_came.size()).second)
    m_came.push_back(op);
}

void Tracker::noteGone(Operation *op) {
  if (auto found = m_cameAt.find(op); found != m_cameAt.end()) {
    m_came[found->second] = nullptr;
    m_cameAt.erase(found);
  } else if (m_lineages.contains(op)) {
    m_went.push_back(mentionOf(op));
  }
}

void Tracker::destroying(Operation *op) {
  if (!m_retired.erase(op))
    noteGone(op);
  m_lineages.erase(op);
}

void Tracker::retire(Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!m_retired.insert(op).second)
      return WalkResult::skip();
    m_retirements.push_back(op);
    noteGone(op);
    return WalkResult::advance();
  });
}

void Tracker::reinstateAfter(size_t count) {
  for (Operation *op : llvm::drop_begin(m_retirements, count))
    if (m_retired.erase(op) && m_lineages.contains(op))
      m_growth += mentionOf(op).isCounted;
  m_retirements.resize(count);
}

void Tracker::passOnIdentities(Changes &changes, bool byLocation) {
  auto &[came, went] = changes;
  // `choose` gets each op that went, and the new ops with its location and key.
  auto match = [&](auto keyOf, auto choose) {
    auto placeOf = [&](const Mention &op) {
      return std::pair(byLocation ? op.location.getAsOpaquePointer() : nullptr,
                       uintptr_t(keyOf(op)));
    };
    DenseMap<std::pair<const void *, uintptr_t>, SmallVector<int, 1>>
        candidates;
    for (auto [index, op] : llvm::enumerate(came))
      if (op.partner < 0 && op.lineage.sources.empty() && !op.isConstant)
        candidates[placeOf(op)].push_back(int(index));
    for (Mention &op : went)
      if (auto found = candidates.find(placeOf(op));
          op.partner < 0 && op.heir < 0 && !op.isConstant &&
          found != candidates.end() && !found->second.empty())
        choose(op, found->second);
  };
  // An op's result is made last, so of several new ops the last is its heir.
  auto pair = [&](Mention &op, SmallVectorImpl<int> &candidates) {
    op.partner = candidates.pop_back_val();
    came[op.partner].partner = int(&op - went.data());
    came[op.partner].lineage = op.lineage;
  };
  match([](const Mention &op) { return op.kind.getAsOpaquePointer(); }, pair);
  match([](const Mention &op) { return 2 * op.isDrawn + op.hasRegions; },
        [&](Mention &op, SmallVectorImpl<int> &candidates) {
          if (candidates.size() == 1 || !op.isDrawn)
            return pair(op, candidates);
          op.heir = candidates.back();
          absorb(came[op.heir].lineage, op.lineage);
        });
}

Tracker::Changes Tracker::settle(std::optional<uint64_t> root) {
  Changes changes{.went = std::exchange(m_went, {})};
  for (Operation *op : m_came)
    if (op) {
      changes.came.emplace_back(mentionOf(op)).op = op;
      m_cameAt.erase(op);
    }
  m_came.clear();
  if (!changes.came.empty() && !changes.went.empty()) {
    passOnIdentities(changes, /*byLocation=*/true);
    if (root)
      passOnIdentities(changes, /*byLocation=*/false);
  }
  for (Mention &op : changes.came) {
    if (op.partner < 0 && !op.isConstant)
      op.lineage.id = newId(op, root.value_or(0));
    m_lineages[op.op] = op.lineage;
    m_growth += op.isCounted;
  }
  for (const Mention &op : changes.went)
    m_growth -= op.isCounted;
  return changes;
}

} // namespace irscope
