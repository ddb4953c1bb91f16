#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/explain/Finding.h"
#include "passes/fusion/Parts.h"
#include "passes/quant/Casts.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

/// Whether the op could do its job with its axes in any order, given constants
/// and settings to match.
bool worksInAnyLayout(Operation *op) {
  using namespace tfl;
  if (op->getNumResults() != 1)
    return false;
  if (isa<MeanOp, SumOp, ReduceMaxOp, ReduceMinOp>(op))
    return flagOf(op, "keep_dims");
  return op->hasTrait<OpTrait::ResultsBroadcastableShape>() ||
         isa<ReluOp, Relu6Op, Relu1Op, Relu0To1Op, LeakyReluOp, EluOp, GeluOp,
             HardSwishOp, LogisticOp, TanhOp, AbsOp, NegOp, ExpOp, LogOp,
             SqrtOp, RsqrtOp, SquareOp, SinOp, CosOp, FloorOp, CeilOp, RoundOp,
             CastOp, QuantizeOp, DequantizeOp>(op) ||
         isa<PadOp, PadV2Op, MirrorPadOp, ConcatenationOp, SliceOp, TileOp>(op);
}

bool undoes(const Shape &second, const Shape &first) {
  return second.size() == first.size() &&
         llvm::all_of(llvm::enumerate(second), [&](auto each) {
           return first[each.value()] == int64_t(each.index());
         });
}

class Search {
public:
  void examine(Operation *op, Findings &found) {
    if (Shape axes = permutationOf(op); !axes.empty()) {
      Operation *first = m_transposedBy.lookup(op->getOperand(0));
      if (first && undoes(axes, permutationOf(first)))
        found.push_back(findingOf(first, op));
      else if (!constantAttr(originOf(op->getOperand(0))))
        m_transposedBy[op->getResult(0)] = op;
    } else if (Operation *first =
                   worksInAnyLayout(op) ? commonTranspose(op) : nullptr) {
      m_transposedBy[op->getResult(0)] = first;
    }
  }

private:
  /// The Transpose whose order of axes all computed operands have, or null.
  Operation *commonTranspose(Operation *op) const {
    Operation *common = nullptr;
    for (Value operand : op->getOperands()) {
      if (constantAttr(originOf(operand)))
        continue;
      Operation *own = m_transposedBy.lookup(operand);
      if (!own || (common && permutationOf(own) != permutationOf(common)) ||
          shapeOf(operand).size() != shapeOf(op->getResult(0)).size())
        return nullptr;
      common = common ? common : own;
    }
    return common;
  }

  Finding findingOf(Operation *first, Operation *second) {
    std::vector<Operation *> between, waiting = {second};
    while (!waiting.empty()) {
      Operation *op = waiting.back();
      waiting.pop_back();
      for (Value operand : op->getOperands())
        if (Operation *earlier = operand.getDefiningOp();
            m_transposedBy.contains(operand) &&
            !isa<tfl::TransposeOp>(earlier) &&
            m_listed.insert(earlier).second) {
          between.push_back(earlier);
          waiting.push_back(earlier);
        }
    }
    std::string message = mentionWithKind(second) + " only undoes " +
                          mentionWithKind(first) + ".";
    if (!between.empty())
      message +=
          " What lies between them (" + mention(between.back()) +
          (between.size() > 1 ? " and " + counted(between.size() - 1, "more op")
                              : "") +
          ") would work in either order of the axes, so the two could cancel.";
    return {.kind = Kind::RedundantTranspose,
            .harm = Harm::Cost,
            .op = second,
            .message = message,
            .fix = "Leave out both, and reorder the axes and constants of the "
                   "ops between them.",
            .remedy = Remedy::KeepsFunction,
            .cause = first,
            .causeRole = "is undone",
            .related = between};
  }

  DenseMap<Value, Operation *> m_transposedBy;
  DenseSet<Operation *> m_listed;
};

} // namespace

void findTransposes(func::FuncOp function, Findings &found) {
  Search search;
  function.walk([&](Operation *op) { search.examine(op, found); });
}

} // namespace irscope::explanation
