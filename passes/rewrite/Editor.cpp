#include "passes/rewrite/Editor.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "passes/rewrite/Symbols.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace irscope {

void absorb(Lineage &heir, const Lineage &from) {
  std::vector<uint64_t> all;
  all.reserve(heir.sources.size() + from.sources.size() + 1);
  std::ranges::set_union(heir.sources, from.sources, std::back_inserter(all));
  if (auto place = llvm::lower_bound(all, from.id);
      place == all.end() || *place != from.id)
    all.insert(place, from.id);
  heir.sources = std::move(all);
}

Editor::Editor(MLIRContext *context, Lineages &lineages, IdSource &ids)
    : RewriterBase(context), m_lineages(lineages), m_ids(ids),
      m_symbols(std::make_unique<Symbols>()) {
  setListener(this);
}

Editor::~Editor() = default;

void Editor::noteProducer(Value operand) {
  if (Operation *producer = operand ? operand.getDefiningOp() : nullptr) {
    m_alive.insert(producer);
    m_maybeUnused.push_back(producer);
  }
}

void Editor::noteProducers(Operation *op) {
  for (Value operand : op->getOperands())
    noteProducer(operand);
}

void Editor::startOpModification(Operation *op) {
  if (isWide(op) && !m_editing) {
    m_editing = op;
    m_operands.assign(op->operand_begin(), op->operand_end());
    return;
  }
  noteProducers(op);
  m_reshaped.insert(op);
}

void Editor::finalizeOpModification(Operation *op) {
  if (op == m_editing)
    noteRewiring(std::exchange(m_editing, nullptr));
  m_symbols->noteEdited(op);
  m_alive.insert(op);
  m_touched.push_back(op);
}

void Editor::cancelOpModification(Operation *op) {
  if (op == m_editing)
    m_editing = nullptr;
}

void Editor::noteRewiring(Operation *op) {
  MutableArrayRef<OpOperand> now = op->getOpOperands();
  if (now.size() != m_operands.size()) {
    llvm::for_each(m_operands, [&](Value was) { noteProducer(was); });
    m_reshaped.insert(op);
    return;
  }
  SmallVector<unsigned> &changed = m_rewiring[op];
  for (unsigned index = 0; index < now.size(); ++index)
    if (now[index].get() != m_operands[index]) {
      noteProducer(m_operands[index]);
      changed.push_back(index);
    }
}

void Editor::notifyOperationInserted(Operation *op, InsertPoint previous) {
  notifyOperationModified(op);
  if (previous.isSet())
    return;
  if (m_insertions.try_emplace(op, m_inserted.size()).second)
    m_inserted.push_back(op);
  m_maybeUnused.push_back(op);
  m_growth += isCounted(op);
}

void Editor::notifyOperationModified(Operation *op) {
  m_symbols->noteEdited(op);
  m_reshaped.insert(op);
  m_alive.insert(op);
  m_touched.push_back(op);
}

void Editor::notifyOperationReplaced(Operation *op, ValueRange replacement) {
  if (!replacement.empty() && replacement.front())
    m_replacements[op] = replacement.front().getDefiningOp();
}

void Editor::notifyOperationErased(Operation *op) {
  if (onErase)
    onErase(op);
  m_symbols->noteErased(op);
  if (m_editing)
    std::ranges::replace_if(
        m_operands, [&](Value was) { return was && was.getDefiningOp() == op; },
        Value());
  m_rewiring.erase(op);
  noteProducers(op);
  m_alive.erase(op);
  m_growth -= isCounted(op);
  // Its address may soon be another op's.
  if (auto found = m_insertions.find(op); found != m_insertions.end()) {
    m_inserted[found->second] = nullptr;
    m_insertions.erase(found);
  }
  if (m_standIns.erase(op))
    for (Erased &erased : m_erased)
      if (erased.replacement == op)
        erased.replacement = nullptr;
  if (auto found = m_lineages.find(op); found != m_lineages.end()) {
    if (isCounted(op)) {
      m_erased.push_back(
          {op->getName(), std::move(found->second), m_replacements.lookup(op)});
      m_standIns.insert(m_erased.back().replacement);
    }
    m_lineages.erase(found);
  }
  m_replacements.erase(op);
}

void Editor::eraseUnused() {
  while (!m_maybeUnused.empty()) {
    Operation *op = m_maybeUnused.back();
    m_maybeUnused.pop_back();
    if (!m_alive.contains(op))
      continue;
    if (isOpTriviallyDead(op))
      eraseOp(op);
    else if (op->hasOneUse())
      m_touched.push_back(op);
  }
}

void Editor::passOnIdentities(Operation *subject) {
  llvm::erase(m_inserted, nullptr);
  std::vector<Operation *> unclaimed;
  llvm::copy_if(m_inserted, std::back_inserter(unclaimed), isCounted);
  std::vector<Operation *> heirs(m_erased.size());
  auto claim = [&](auto suits) {
    for (auto [erased, heir] : llvm::zip(m_erased, heirs))
      if (auto found = llvm::find_if(
              unclaimed, [&](Operation *op) { return suits(erased, op); });
          !heir && found != unclaimed.end()) {
        heir = *found;
        m_lineages[heir] = erased.lineage;
        unclaimed.erase(found);
      }
  };
  claim([](const Erased &erased, Operation *op) {
    return op == erased.replacement && op->getName() == erased.kind;
  });
  claim([&](const Erased &erased, Operation *op) {
    return !m_startsAfresh && op->getName() == erased.kind;
  });
  claim([&](const Erased &erased, Operation *op) {
    return op == subject && erased.replacement;
  });
  claim([](const Erased &erased, Operation *op) {
    return op == erased.replacement;
  });

  for (Operation *op : m_inserted)
    if (!m_lineages.contains(op))
      m_lineages[op].id = m_ids.next();
  m_removed.clear();
  for (auto [erased, heir] : llvm::zip(m_erased, heirs)) {
    if (!heir)
      m_removed.push_back(erased.lineage.id);
    if (subject && !heir)
      absorb(m_lineages[subject], erased.lineage);
    // Ops that were split off an op are made from it.
    if (m_insertions.contains(erased.replacement))
      for (Operation *op : unclaimed)
        absorb(m_lineages[op], erased.lineage);
  }
}

std::vector<Operation *> Editor::finish(Operation *&subject) {
  eraseUnused();
  bool exists = m_lineages.contains(subject) || m_insertions.contains(subject);
  if (!exists || isConstantOp(subject))
    subject = nullptr;
  passOnIdentities(subject);

  std::vector<Operation *> touched;
  for (Operation *op : m_touched)
    if (m_alive.erase(op))
      touched.push_back(op);
  for (Operation *op : m_reshaped)
    m_rewiring.erase(op);
  m_rewired = std::exchange(m_rewiring, Rewired());
  m_reshaped.clear();
  m_alive.clear();
  m_inserted.clear();
  m_insertions.clear();
  m_standIns.clear();
  m_touched.clear();
  m_replacements.clear();
  m_erased.clear();
  m_startsAfresh = false;
  return touched;
}

} // namespace irscope
