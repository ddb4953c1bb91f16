#include "model/dialect/common/Names.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/quant/Recipes.h"
#include "passes/rewrite/Recorder.h"

using namespace mlir;

namespace irscope {
namespace {

using quantfork::StatisticsOp;

constexpr StringLiteral kDropRange = "drop-redundant-range";

/// What decides the tensor's scale from above; empty if nothing does.
std::string reasonFromAbove(Operation *stats) {
  if (scaleWritten(stats->getResult(0)) || scaleRead(stats->getOperand(0)))
    return "The model already gives it a scale.";
  Operation *producer = stats->getOperand(0).getDefiningOp();
  if (!producer)
    return "";
  if (hasFixedScale(producer))
    return "TFLite's " + titleOf(producer) + " has a fixed scale.";
  SmallVector<OpOperand *> inputs = floatOperands(producer);
  if (sharesScale(producer) && inputs.size() == 1 &&
      (inputs[0]->get().getDefiningOp<StatisticsOp>() ||
       scaleRead(inputs[0]->get())))
    return "TFLite's " + titleOf(producer) + " keeps its input's scale.";
  return "";
}

/// Whether over a tenth of a tensor's range lies outside the `shared` one.
bool wouldClip(Operation *stats, Operation *shared) {
  Range own = statsRange(stats).value_or(Range());
  Range other = statsRange(shared).value_or(Range());
  double lost = std::max(std::min(other.min, 0.0) - own.min, 0.0) +
                std::max(own.max - std::max(other.max, 0.0), 0.0);
  return lost > (own.max - own.min) / 10;
}

/// Which ranges will not decide their tensors' scales, and why.
class Redundancy {
public:
  explicit Redundancy(ArrayRef<Operation *> all) {
    for (Operation *stats : all)
      m_fromAbove[stats] = reasonFromAbove(stats);
    // With several inputs it is the result's range that decides.
    for (Operation *stats : llvm::reverse(all))
      if (m_fromAbove[stats].empty())
        shareUpwards(stats);
  }

  Outcome drop(Operation *stats, RewriterBase &rewriter) const {
    std::string reason = m_fromAbove.lookup(stats);
    if (reason.empty()) {
      if (m_needed.contains(stats))
        return NoMatch();
      reason = m_fromBelow.lookup(stats);
    }
    if (reason.empty())
      return NoMatch();
    Value tensor = stats->getOperand(0);
    std::string caption =
        "Dropped the range measured for " + mentionTensor(tensor) + ".";
    rewriter.replaceOp(stats, tensor);
    return applied(tensor.getDefiningOp(), caption, reason);
  }

private:
  void shareUpwards(Operation *shared) {
    for (std::vector<Operation *> pending = {shared}; !pending.empty();) {
      Operation *op = pending.back()->getOperand(0).getDefiningOp();
      pending.pop_back();
      if (!op || !sharesScale(op) || !m_seen.insert(op).second)
        continue;
      for (Value operand : op->getOperands()) {
        auto stats = operand.getDefiningOp<StatisticsOp>();
        if (!stats)
          continue;
        // The converter drops such a range too, and spoils the other reader.
        // An LSTM's result has the scale of its state.
        if ((wouldClip(stats, shared) &&
             !llvm::all_equal(operand.getUsers())) ||
            isLstm(stats.getArg().getDefiningOp())) {
          m_needed.insert(stats);
          continue;
        }
        m_fromBelow.try_emplace(stats, "It must share its scale with " +
                                           mention(op) + "'s result.");
        pending.push_back(stats);
      }
    }
  }

  DenseMap<Operation *, std::string> m_fromAbove;
  DenseMap<Operation *, std::string> m_fromBelow;
  DenseSet<Operation *> m_needed;
  DenseSet<Operation *> m_seen;
};

} // namespace

Phase dropRedundantRanges(const PrepareOptions &options) {
  return forEachBlock(
      {{kDropRange.str(), "Drop a range where another rule sets the scale"}},
      [options](Block &block, Recorder &recorder) {
        if (!options.postTraining)
          return;
        std::vector<Operation *> all =
            opsWhere(block, llvm::IsaPred<StatisticsOp>);
        Redundancy redundancy(all);
        for (Operation *stats : all)
          recorder.step(kDropRange, stats, [&](RewriterBase &rewriter) {
            return redundancy.drop(stats, rewriter);
          });
      });
}

} // namespace irscope
