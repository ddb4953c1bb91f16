#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/explain/Finding.h"
#include "passes/explain/Reach.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Scales.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

/// Of the 256 that a tensor should have.
constexpr double kFewestLevels = 16;

/// The op that joins `value` to others without rescaling, perhaps a few
/// Reshapes on; or null.
Operation *tieAfter(Value value) {
  constexpr int kFurthest = 8;
  for (int distance = 0; distance < kFurthest; ++distance) {
    SmallVector<Operation *> readers = readersOf(value);
    auto *next = llvm::find_if(readers, [](Operation *reader) {
      return sharesScale(reader) || isa<tfl::DequantizeOp>(reader);
    });
    if (next == readers.end())
      break;
    if (llvm::any_of((*next)->getOperands(), [&](Value other) {
          return other != value && scaleRead(other);
        }))
      return *next;
    value = (*next)->getResult(0);
  }
  return nullptr;
}

class Search {
public:
  explicit Search(WeightFigures &weights) : m_reach(weights) {}

  std::optional<Finding> examine(tfl::QuantizeOp op) {
    Value input = op.getInput();
    std::optional<Grid> from = Grid::read(input), to = Grid::written(op);
    if (!from || !to || constantAttr(originOf(input)))
      return std::nullopt;
    std::string tensor = mentionTensor(input);
    std::string before = storageText(scaleRead(input)),
                after = storageText(scaleOf(op.getResult()));
    Finding finding{.kind = Kind::Requantize, .harm = Harm::Cost, .op = op};
    if (before != after && std::abs(from->width() / to->width() - 1) < 0.01) {
      finding.message = llvm::formatv("A Quantize copies {0} from {1} to {2}.",
                                      tensor, before, after);
      finding.fix = "Use one type on both sides.";
      finding.likeness = "type";
      return finding;
    }

    finding.message = llvm::formatv(
        "A Quantize takes {0} from scale {1} ({2}) to scale {3} ({4})", tensor,
        numberText(from->step), from->text(), numberText(to->step), to->text());
    finding.fix = "Give both the same range.";
    double levels =
        std::min(from->width() / to->step, to->width() / from->step);
    finding.weight = -levels;
    if (levels < kFewestLevels) {
      finding.kind = Kind::LossyRequantize;
      finding.harm = Harm::Fault;
      finding.message += from->width() < to->step / 2 && to->low() <= 0
                             ? ", so all of its values round to 0"
                             : ", which leaves it " + levelsText(levels);
    }
    finding.message += ".";
    if (Operation *tie = tieAfter(op.getResult()))
      explainTie(tie, *from, *to, finding);
    return finding;
  }

private:
  void explainTie(Operation *tie, const Grid &from, const Grid &to,
                  Finding &finding) {
    finding.related = {tie};
    finding.message +=
        llvm::formatv(" The inputs and the result of a {0} ({1}) "
                      "share one scale",
                      titleOf(tie), mention(tie));
    auto [entry, isNew] = m_widest.try_emplace(tie);
    if (isNew)
      entry->second = m_reach.widestSignal(tie);
    Value widest = entry->second ? beforeMoves(entry->second) : Value();
    if (!widest || originOf(widest) == originOf(finding.op->getOperand(0))) {
      finding.message += ".";
      return;
    }
    finding.message += ", and " + mentionTensor(widest) + " sets it.";
    finding.cause = originOf(widest).getDefiningOp();
    finding.causeRole = "sets the scale";
    finding.remedy = Remedy::KeepsFunction;
    finding.fix =
        finding.harm == Harm::Fault
            ? llvm::formatv("Keep {0} near the range of the other input, {1}, "
                            "and scale it up afterwards, outside the model; or "
                            "make the two separate outputs.",
                            mentionTensor(widest),
                            (from.width() < to.width() ? from : to).text())
                  .str()
            : "Only inputs of one range, or kept apart, need no such copy.";
  }

  Reach m_reach;
  DenseMap<Operation *, Value> m_widest;
};

} // namespace

void findRequantizes(func::FuncOp function, WeightFigures &weights,
                     Findings &found) {
  Search search(weights);
  function.walk([&](tfl::QuantizeOp op) {
    if (std::optional<Finding> finding = search.examine(op))
      found.push_back(std::move(*finding));
  });
}

} // namespace irscope::explanation
