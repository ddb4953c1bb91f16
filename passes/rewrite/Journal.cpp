#include "passes/rewrite/Journal.h"

#include "model/capture/BoundaryIds.h"
#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/wire/Events.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace irscope {
namespace {

/// A calibration range is shown on its tensor, and is no op of the graph.
bool isRange(Operation *op) {
  return op && op->getNumOperands() == 1 && op->getNumResults() == 1 &&
         !isCounted(op) && op->getOperand(0).getDefiningOp() != op;
}

Value beforeRanges(Value value) {
  while (isRange(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

uint64_t resultHash(Value value) {
  std::optional<Range> range;
  if (value.hasOneUse())
    range = statsRange(*value.user_begin());
  return llvm::hash_combine(value.getType(),
                            range ? std::hash<double>()(range->min) : 0,
                            range ? std::hash<double>()(range->max) : 1);
}

/// Its results, or a function's inputs.
ValueRange valuesOf(Operation *op) {
  if (op->getNumRegions() == 0 || !isa<FunctionOpInterface>(op))
    return op->getResults();
  return op->getRegion(0).getArguments();
}

unsigned placeOf(Value value) {
  auto result = dyn_cast<OpResult>(value);
  return result ? result.getResultNumber()
                : cast<BlockArgument>(value).getArgNumber();
}

bool isFunctionExit(Operation *op) {
  return op->hasTrait<OpTrait::ReturnLike>() &&
         isa<FunctionOpInterface>(op->getParentOp());
}

} // namespace

uint32_t kindIndex(wire::StepT &step, StringRef kind) {
  auto found = llvm::find(step.kinds, kind);
  if (found == step.kinds.end())
    found = step.kinds.insert(found, kind.str());
  return found - step.kinds.begin();
}

Journal::Journal(ModuleOp module, const Lineages &lineages, wire::StepT &step,
                 Prints prints)
    : m_lineages(lineages), m_step(step), m_prints(std::move(prints.ops)),
      m_resultHashes(std::move(prints.results)) {
  if (!m_prints.empty())
    return;
  m_prints.reserve(lineages.size());
  module.walk([&](Operation *op) {
    forEachPrint(
        op, [&](uint64_t id, Print print) { m_prints[id] = std::move(print); });
  });
}

uint64_t Journal::idOf(Operation *op) const {
  auto found = m_lineages.find(op);
  return found == m_lineages.end() ? 0 : found->second.id;
}

uint64_t Journal::idOf(BlockArgument argument) const {
  Region *region = argument.getParentRegion();
  return boundaryId(
      graphId(idOf(region->getParentOp()), region->getRegionNumber()), Argument,
      argument.getArgNumber());
}

Journal::Print::Operand Journal::printOf(Value operand) const {
  operand = beforeRanges(operand);
  Operation *producer = operand.getDefiningOp();
  if (producer && isConstantOp(producer))
    return {llvm::hash_combine(operand.getType(), constantAttr(operand))};
  return {hash_value(operand.getType()),
          producer ? idOf(producer) : idOf(cast<BlockArgument>(operand)),
          producer ? cast<OpResult>(operand).getResultNumber() : 0};
}

ValueRange Journal::suspectValuesOf(Operation *op) const {
  auto few = m_sources.find(op);
  return few == m_sources.end() ? valuesOf(op) : ValueRange(few->second);
}

uint64_t Journal::hashResults(Operation *op) {
  uint64_t hash = 0;
  if (op->getNumResults() <= kManyValues) {
    for (Value result : op->getResults())
      hash = llvm::hash_combine(hash, resultHash(result));
    return hash;
  }
  // A sum, so that one part can be replaced.
  uint64_t key = Hash().add(idOf(op)).add(op->getNumResults());
  auto sum = m_resultHashes.find(key);
  bool isKnown = sum != m_resultHashes.end();
  hash = isKnown ? sum->second : 0;
  for (Value result : isKnown ? suspectValuesOf(op) : valuesOf(op)) {
    uint64_t place = Hash().add(key).add(placeOf(result));
    uint64_t part = llvm::hash_combine(placeOf(result), resultHash(result));
    hash += part - std::exchange(m_resultHashes[place], part);
  }
  return m_resultHashes[key] = hash;
}

Journal::Print Journal::headOf(Operation *op) {
  return {op->getName().getStringRef(),
          llvm::hash_combine(op->getRawDictionaryAttrs(), op->hashProperties()),
          hashResults(op)};
}

void Journal::forEachPrint(Operation *op, Visit visit) {
  if (isCounted(op)) {
    Print print = headOf(op);
    for (Value operand : op->getOperands())
      print.operands.push_back(printOf(operand));
    SetVector<Value> outside;
    getUsedValuesDefinedAbove(op->getRegions(), outside);
    for (Value value : outside)
      if (Print::Operand read = printOf(value); read.producer)
        print.operands.push_back(read);
    visit(idOf(op), std::move(print));
  } else if (isa<FunctionOpInterface>(op)) {
    for (Value input : suspectValuesOf(op))
      visit(idOf(cast<BlockArgument>(input)), {"input", 0, resultHash(input)});
  } else if (isFunctionExit(op)) {
    uint64_t graph = graphId(idOf(op->getParentOp()), 0);
    for (auto [index, operand] : llvm::enumerate(op->getOperands()))
      visit(boundaryId(graph, Result, index),
            {"output", 0, 0, {printOf(operand)}});
  }
}

uint64_t Journal::rootOf(uint64_t producer) const {
  auto passing = m_cameOrWent.find(producer);
  if (passing == m_cameOrWent.end())
    return producer;
  for (const Print::Operand &operand : passing->second.operands)
    if (uint64_t root = rootOf(operand.producer))
      return root;
  return 0;
}

bool Journal::isSame(const Print::Operand &was,
                     const Print::Operand &now) const {
  return was.content == now.content &&
         (was.producer == now.producer
              ? was.port == now.port
              : rootOf(was.producer) == rootOf(now.producer));
}

bool Journal::record(uint64_t id, const Print &was, const Print &now,
                     uint32_t operands) {
  bool isNew = was.kind.empty();
  if (operands || was.kind != now.kind || was.attributes != now.attributes ||
      was.results != now.results)
    m_step.events.emplace_back(id, 0, m_rewrite, operands,
                               kindIndex(m_step, isNew ? now.kind : was.kind),
                               kindIndex(m_step, now.kind),
                               isNew ? wire::Fate::Made : wire::Fate::Changed);
  return was.results != now.results;
}

bool Journal::compare(uint64_t id, Print now) {
  Print &was = m_prints[id];
  uint32_t operands = 0;
  for (size_t i = 0; i < std::max(was.operands.size(), now.operands.size());
       ++i)
    if (i >= was.operands.size() || i >= now.operands.size() ||
        !isSame(was.operands[i], now.operands[i]))
      operands |= wire::operandBit(i);
  bool spreads = record(id, was, now, operands);
  was = std::move(now);
  return spreads;
}

bool Journal::compareSome(Operation *op, ArrayRef<unsigned> indices) {
  if (isFunctionExit(op)) {
    uint64_t graph = graphId(idOf(op->getParentOp()), 0);
    for (unsigned index : indices)
      compare(boundaryId(graph, Result, index),
              {"output", 0, 0, {printOf(op->getOperand(index))}});
    return false;
  }
  Print &kept = m_prints[idOf(op)], now = headOf(op);
  now.operands = std::move(kept.operands);
  uint32_t operands = 0;
  for (unsigned index : indices) {
    Print::Operand read = printOf(op->getOperand(index));
    if (!isSame(std::exchange(now.operands[index], read), read))
      operands |= wire::operandBit(index);
  }
  bool spreads = record(idOf(op), kept, now, operands);
  kept = std::move(now);
  return spreads;
}

/// A range may have come to, or gone from, what an op reads.
void Journal::suspectSource(OpOperand &use, Suspects &suspects) {
  Operation *reader = use.getOwner();
  Value source = beforeRanges(use.get());
  Operation *producer = source.getDefiningOp();
  auto wasComputed = [&] {
    auto was = m_prints.find(idOf(reader));
    return was != m_prints.end() &&
           use.getOperandNumber() < was->second.operands.size() &&
           was->second.operands[use.getOperandNumber()].producer;
  };
  // An op reads what its regions read from outside, but for constants.
  if (!isConstantOp(producer) || wasComputed())
    for (Region *region = reader->getParentRegion();
         region && region != source.getParentRegion();
         region = region->getParentRegion())
      suspects.insert(region->getParentOp());
  if (producer && !isCounted(producer))
    return;
  Operation *owner =
      producer ? producer : source.getParentRegion()->getParentOp();
  suspects.insert(owner);
  if (ValueRange all = valuesOf(owner); all.size() > kManyValues) {
    SmallVector<Value> &few = m_sources[owner];
    // It may be the argument of another block.
    if (placeOf(source) < all.size() && all[placeOf(source)] == source)
      few.push_back(source);
  }
}

void Journal::note(uint32_t rewrite, ArrayRef<Operation *> touched,
                   ArrayRef<uint64_t> removed, uint64_t heir,
                   const Rewired &rewired) {
  m_rewrite = rewrite;
  m_cameOrWent.clear();
  for (uint64_t id : removed)
    m_cameOrWent[id] = m_prints[id];
  Suspects suspects(touched.begin(), touched.end());
  llvm::SmallPtrSet<Operation *, 8> whole;
  for (Operation *op : touched) {
    if (isCounted(op) && !m_prints.contains(idOf(op)))
      forEachPrint(op, [&](uint64_t id, Print print) {
        m_cameOrWent[id] = std::move(print);
      });
    // Its regions may have come from elsewhere, or have other arguments.
    if (isCounted(op) && op->getNumRegions() != 0)
      op->walk([&](Operation *inner) {
        suspects.insert(inner);
        whole.insert(inner);
      });
    if (auto found = rewired.find(op); found != rewired.end()) {
      for (unsigned index : found->second)
        suspectSource(op->getOpOperand(index), suspects);
      continue;
    }
    whole.insert(op);
    for (OpOperand &use : op->getOpOperands())
      suspectSource(use, suspects);
  }

  for (Operation *op : whole)
    m_sources.erase(op);
  for (Operation *op : touched)
    m_sources.erase(op);
  for (auto &[op, few] : m_sources) {
    std::ranges::sort(few, {}, placeOf);
    few.erase(llvm::unique(few), few.end());
  }

  auto isPartial = [&](Operation *op) {
    if (!isWide(op) || whole.contains(op))
      return false;
    auto known = m_prints.find(idOf(op));
    return isFunctionExit(op) ||
           (isCounted(op) && known != m_prints.end() &&
            known->second.operands.size() == op->getNumOperands());
  };
  // Wide ops wait until it is known which of their operands may differ.
  Suspects waiting;
  Rewired stale = rewired;
  auto suspectReaders = [&](ValueRange values) {
    for (Value value : values)
      for (OpOperand &use : value.getUses()) {
        suspects.insert(use.getOwner());
        if (isPartial(use.getOwner())) {
          waiting.insert(use.getOwner());
          stale[use.getOwner()].push_back(use.getOperandNumber());
        }
      }
  };
  for (size_t i = 0; i < suspects.size() || !waiting.empty();) {
    bool hasWaited = i == suspects.size();
    Operation *op = hasWaited ? waiting.pop_back_val() : suspects[i++];
    bool spreads = isRange(op) || isConstantOp(op);
    if (hasWaited)
      spreads = compareSome(op, stale[op]);
    else if (isPartial(op))
      waiting.insert(op);
    else
      forEachPrint(op, [&](uint64_t id, Print print) {
        spreads |= compare(id, std::move(print));
      });
    if (spreads)
      suspectReaders(suspectValuesOf(op));
  }
  m_sources.clear();
  for (uint64_t id : removed)
    if (auto gone = m_prints.extract(id)) {
      uint32_t kind = kindIndex(m_step, gone.mapped().kind);
      m_step.events.emplace_back(id, heir, rewrite, 0, kind, kind,
                                 wire::Fate::Removed);
    }
}

} // namespace irscope
