#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/explain/Finding.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

/// Twin networks and the heads of a detector share weights too, a few times.
constexpr size_t kFewestTurns = 4;
/// Without weights to go by, chance repeats are more likely.
constexpr size_t kFewestPlainTurns = 6;

/// Places in a block's ops.
struct Loop {
  size_t first, last, turns;
  /// Whether its turns share weights.
  bool hasWeights;
};

Attribute weightsOf(Operation *op) {
  if (!Layer::of(op) && !isa<tfl::BatchMatMulOp>(op))
    return {};
  ElementsAttr weights = constantAttr(originOf(op->getOperand(1)));
  return isa_and_nonnull<SplatElementsAttr>(weights) ? Attribute() : weights;
}

/// The same for an op in each turn, whose indices and scales may differ.
size_t likenessOf(Operation *op) {
  llvm::hash_code hash = mlir::hash_value(op->getName());
  for (Value result : op->getResults())
    hash = llvm::hash_combine(hash, shapeOf(result));
  for (Value operand : op->getOperands())
    if (!getElementTypeOrSelf(operand).isInteger())
      hash = llvm::hash_combine(
          hash, constantAttr(originOf(operand)).getAsOpaquePointer());
  return hash;
}

std::vector<Loop> loopsSharingWeights(ArrayRef<Operation *> ops) {
  llvm::MapVector<std::pair<Attribute, ArrayRef<int64_t>>, Loop> uses;
  for (auto [place, op] : llvm::enumerate(ops))
    if (Attribute weights = weightsOf(op)) {
      Loop &loop = uses.try_emplace({weights, shapeOf(op->getResult(0))},
                                    Loop{place, place, 0, true})
                       .first->second;
      loop.last = place;
      ++loop.turns;
    }
  std::vector<Loop> loops;
  for (const auto &[key, loop] : uses) {
    if (loop.turns < kFewestTurns)
      continue;
    if (loops.empty() || loop.first > loops.back().last) {
      loops.push_back(loop);
      continue;
    }
    loops.back().last = std::max(loops.back().last, loop.last);
    loops.back().turns = std::max(loops.back().turns, loop.turns);
  }
  return loops;
}

/// Runs in which the same few ops, with the same constants, follow each other.
void addRepeats(ArrayRef<Operation *> ops, std::vector<Loop> &loops) {
  constexpr size_t kLongestTurn = 64;
  std::vector<size_t> keys;
  llvm::transform(ops, std::back_inserter(keys), likenessOf);
  std::vector<bool> taken(ops.size());
  for (const Loop &loop : loops)
    for (size_t place = loop.first; place <= loop.last; ++place)
      taken[place] = true;
  for (size_t period = 2; period <= kLongestTurn; ++period)
    for (size_t first = 0; first + period < ops.size();) {
      size_t end = first;
      while (end + period < ops.size() && !taken[end] && !taken[end + period] &&
             keys[end] == keys[end + period])
        ++end;
      size_t turns = (end - first) / period + 1;
      if (turns >= kFewestPlainTurns &&
          !llvm::all_equal(ArrayRef(keys).slice(first, period))) {
        loops.push_back({first, end + period - 1, turns, false});
        for (size_t place = first; place < end + period; ++place)
          taken[place] = true;
      }
      first = end + 1;
    }
}

} // namespace

void findUnrolledLoops(func::FuncOp function, Findings &found) {
  function.walk([&](Block *block) {
    std::vector<Operation *> ops;
    for (Operation &op : *block)
      if (isCounted(&op) && !isa<tfl::QuantizeOp, tfl::DequantizeOp>(op))
        ops.push_back(&op);
    std::vector<Loop> loops = loopsSharingWeights(ops);
    addRepeats(ops, loops);
    for (const Loop &loop : loops) {
      ArrayRef<Operation *> members =
          ArrayRef(ops).slice(loop.first, loop.last - loop.first + 1);
      found.push_back(
          {.kind = Kind::UnrolledLoop,
           .harm = Harm::Cost,
           .op = members.front(),
           .message = llvm::formatv(
               "A loop was unrolled: the {0} ops from {1} on do the same work "
               "{2} times{3}. The model is larger for it, and slower to load.",
               members.size(), mentionWithKind(members.front()), loop.turns,
               loop.hasWeights ? ", with the same weights" : ""),
           .fix = "Keep the loop (unroll=False, or tf.while_loop), use a fused "
                  "LSTM, or do independent turns as one batch.",
           .remedy = Remedy::KeepsFunction,
           .related = members.drop_front().vec(),
           .weight = double(members.size())});
    }
  });
}

} // namespace irscope::explanation
