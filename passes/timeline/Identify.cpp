#include "passes/timeline/Identify.h"

#include "model/Hash.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/diff/Diff.h"
#include "model/diff/Match.h"
#include "model/wire/Describe.h"
#include "model/wire/Events.h"
#include "passes/rewrite/Editor.h"
#include "passes/rewrite/Journal.h"

using namespace mlir;

namespace irscope {
namespace {

MatchInput matchInput(const Capture &capture, Kinship kinship) {
  MatchInput input{capture.snapshot};
  for (auto [op, described] : llvm::zip(capture.ops, capture.snapshot.ops)) {
    uint64_t name = 0;
    if (!described->name.empty())
      name = Hash().add(described->name);
    else if (kinship == Kinship::AfterPass && op &&
             !isa<UnknownLoc>(op->getLoc()))
      name = reinterpret_cast<uintptr_t>(op->getLoc().getAsOpaquePointer());
    input.names.push_back(name);
  }
  return input;
}

std::string nameOf(Operation *op) {
  if (op->getNumResults())
    return tensorName(op->getResult(0));
  if (auto symbol = op->getAttrOfType<StringAttr>("sym_name"))
    return symbol.str();
  return isa<ModuleOp>(op) ? "module" : "";
}

} // namespace

void identifyAfresh(Draft &draft, unsigned step) {
  DenseMap<uint64_t, unsigned> namesakes;
  draft.lineages.clear();
  draft.module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isConstantOp(op))
      return;
    std::string name = nameOf(op);
    Hash hash = Hash().add(step).add(name.empty() ? op->getName().getStringRef()
                                                  : StringRef(name));
    unsigned earlier = namesakes[hash]++;
    draft.lineages[op].id = hash.add(earlier);
  });
}

OpNames namesOf(const State &state) {
  OpNames names(state.lineages().size());
  DenseSet<uint64_t> taken;
  state.module()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto lineage = state.lineages().find(op);
    if (lineage == state.lineages().end())
      return;
    if (std::string name = nameOf(op);
        !name.empty() && taken.insert(Hash().add(name)).second)
      names.emplace(lineage->second.id, std::move(name));
  });
  return names;
}

void identifyByStructure(Draft &draft, const State &earlier, Kinship kinship,
                         const Viewpoint &viewpoint, unsigned step) {
  identifyAfresh(draft, step);
  const Capture &was = earlier.capture();
  Capture is = viewpoint.capture(draft);
  Matching matching =
      matchByStructure(matchInput(was, kinship), matchInput(is, kinship));

  for (auto [op, partner] : llvm::zip(is.ops, matching.ops))
    if (op && partner >= 0)
      draft.lineages[op] = earlier.lineages().at(was.ops[partner]);
  for (auto [region, partner] : llvm::zip(is.graphs, matching.graphs))
    if (partner >= 0)
      draft.lineages[region->getParentOp()] =
          earlier.lineages().at(was.graphs[partner]->getParentOp());
  for (auto [from, to] : matching.descents)
    if (is.ops[to])
      absorb(draft.lineages[is.ops[to]], earlier.lineages().at(was.ops[from]));
}

bool noteDifferences(const State &before, const State &after,
                     wire::StepT &step) {
  const wire::SnapshotT &was = before.capture().snapshot;
  const wire::SnapshotT &is = after.capture().snapshot;
  Diff diff = diffSnapshots(was, is);
  auto kindAt = [&](const wire::SnapshotT &snapshot, int op) {
    return kindIndex(step, kindOf(snapshot, *snapshot.ops[op]).name);
  };
  for (int op = 0; op < is.ops.size(); ++op) {
    if (diff.change[op] == Change::None)
      continue;
    int partner = diff.before[op];
    uint32_t operands = partner < 0 ? UINT32_MAX : 0;
    if (partner >= 0)
      for (const Field &field : compareOps(was, partner, is, op, diff))
        if (field.section == Field::Operand && field.differs)
          operands |= wire::operandBit(field.port);
    step.events.emplace_back(
        is.ops[op]->id, 0, 0, operands,
        partner < 0 ? kindAt(is, op) : kindAt(was, partner), kindAt(is, op),
        partner < 0 ? wire::Fate::Made : wire::Fate::Changed);
  }
  for (int op = 0; op < was.ops.size(); ++op)
    if (int heir = diff.absorbedBy[op]; diff.after[op] < 0)
      step.events.emplace_back(was.ops[op]->id, heir < 0 ? 0 : is.ops[heir]->id,
                               0, 0, kindAt(was, op), kindAt(was, op),
                               wire::Fate::Removed);
  return !step.events.empty();
}

void restoreConstantNames(ModuleOp module, ModuleOp earlier) {
  auto dataOf = [](Operation *op) -> Attribute {
    if (isVariableTensor(op)) // All start as zeros.
      return op->getDiscardableAttrDictionary();
    return op->getNumResults() == 1 ? constantAttr(op->getResult(0)) : nullptr;
  };
  DenseMap<Attribute, LocationAttr> locations;
  earlier.walk([&](Operation *op) {
    if (Attribute data = dataOf(op))
      locations.try_emplace(data, op->getLoc());
  });
  module.walk([&](Operation *op) {
    if (isa<UnknownLoc>(op->getLoc()))
      if (LocationAttr location = locations.lookup(dataOf(op)))
        op->setLoc(location);
  });
}

} // namespace irscope
