#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Prepare.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

using namespace mlir;

/// From measured ranges to the scales of activations.
namespace irscope::tfquant {
namespace {

using quantfork::StatisticsOp;

constexpr StringLiteral kShareRange = "share-range";
constexpr StringLiteral kDropRange = "drop-inherited-range";

/// Whether an op that keeps the scale gets it from one operand.
bool hasOneSource(Operation *op) {
  return floatOperands(op).size() == 1 || isa<tf::PadV2Op>(op);
}

bool covers(Range outer, Range inner) {
  return std::min(outer.min, 0.0) <= inner.min &&
         inner.max <= std::max(outer.max, 0.0);
}

Outcome shareRange(StatisticsOp stats, StatisticsOp shared, Operation *reader,
                   RewriterBase &rewriter) {
  std::optional<Range> own = statsRange(stats), range = statsRange(shared);
  if (!own || !range || stats.getAxisStats())
    return NoMatch();
  if (!covers(*range, *own))
    return refuse(reader, "the range of " + mention(reader) + " would clip " +
                              mentionValue(stats));
  rewriter.modifyOpInPlace(
      stats, [&] { stats.setLayerStatsAttr(shared.getLayerStats()); });
  return applied(stats,
                 "Gave " + mentionValue(stats) + " the range of " +
                     mention(reader) + ", " + rangeText(*range) + ".",
                 mention(reader) + " moves integers as they are, so its inputs "
                                   "must share its scale.");
}

/// The range of an op with several inputs goes up to them, and beyond.
void shareRanges(ArrayRef<Operation *> all, Recorder &recorder) {
  DenseSet<Operation *> imposed;
  for (Operation *shared : llvm::reverse(all)) {
    Operation *op = shared->getOperand(0).getDefiningOp();
    if (!keepsScale(op) || (hasOneSource(op) && !imposed.contains(shared)))
      continue;
    for (Value operand : op->getOperands())
      if (auto stats = operand.getDefiningOp<StatisticsOp>();
          stats && !imposed.contains(stats) &&
          recorder.step(kShareRange, stats, [&](RewriterBase &rewriter) {
            return shareRange(stats, llvm::cast<StatisticsOp>(shared), op,
                              rewriter);
          }))
        imposed.insert(stats);
  }
}

void dropInheritedRanges(ArrayRef<Operation *> all, bool postTraining,
                         Recorder &recorder) {
  DenseSet<Value> inheriting;
  auto hasScale = [&](Value value) {
    return value.getDefiningOp<StatisticsOp>() || inputScale(value) ||
           inheriting.contains(value);
  };
  for (Operation *stats : all)
    recorder.step(kDropRange, stats, [&](RewriterBase &rewriter) -> Outcome {
      Value tensor = stats->getOperand(0);
      Operation *op = tensor.getDefiningOp();
      std::string reason;
      if (inputScale(tensor) || resultScale(stats->getResult(0)))
        reason = "The model already gives it a scale.";
      else if (postTraining && keepsScale(op) && hasOneSource(op) &&
               hasScale(floatOperands(op).front()->get()))
        reason = "A " + titleOf(op) + " keeps its input's scale.";
      else
        return NoMatch();
      inheriting.insert(tensor);
      rewriter.replaceOp(stats, tensor);
      return applied(
          op, "Dropped the range measured for " + mentionValue(tensor) + ".",
          reason);
    });
}

Outcome rangeToCasts(StatisticsOp stats, RewriterBase &rewriter) {
  Value tensor = stats.getArg();
  std::optional<Range> range = statsRange(stats);
  if (!isFloatTensor(tensor))
    return NoMatch();
  if (!range || !(range->min <= range->max) ||
      !std::isfinite(range->max - range->min))
    return refuse(stats, "the range of " + mentionValue(tensor) +
                             " is not a finite minimum and maximum");
  Scale scale = activationScale(stats.getContext(), {}, {*range});
  rewriter.replaceOp(stats, createCasts(rewriter, tensor, scale));
  return applied(tensor.getDefiningOp(),
                 "Gave " + mentionValue(tensor) + " " + scaleText(scale) + ".",
                 "Its range, " + rangeText(*range) +
                     ", is spread with zero over int8's 255 steps.");
}

Outcome makeSigned(QCast cast, RewriterBase &rewriter) {
  Scale old = scaleOf(cast);
  if (!old || old.isSigned() ||
      !llvm::all_of(cast->getUsers(), llvm::IsaPred<DCast>))
    return NoMatch();
  Scale scale = withOtherSign(old);
  rewriter.modifyOpInPlace(
      cast, [&] { cast.getResult().setType(withElement(cast, scale)); });
  return applied(
      cast,
      "Stored " + mentionValue(cast) + " as " + storageText(scale) + ": " +
          scaleText(scale) + ".",
      "The zero point moves with the integers, so no value changes.");
}

/// The scale of an input that can hold all the others' values, else a new one.
/// Null when an input's range is unknown.
Scale commonScale(Operation *op) {
  SmallVector<Scale> scales;
  Range all;
  for (OpOperand *use : floatOperands(op)) {
    Range range;
    if (Scale scale = inputScale(use->get()); isPlainInt8(scale)) {
      range = rangeOfScale(scales.emplace_back(scale));
    } else if (std::optional<Tensor> data = readConstant(use->get())) {
      std::optional<std::vector<Range>> ranges = rangesAlong(*data, -1);
      if (!ranges)
        return nullptr;
      if (!isa<tf::PadV2Op>(op))
        range = ranges->front();
    } else {
      return nullptr;
    }
    all = {std::min(all.min, range.min), std::max(all.max, range.max)};
  }
  for (Scale scale : scales)
    if (covers(rangeOfScale(scale), all))
      return scale;
  return scales.empty() ? nullptr
                        : activationScale(op->getContext(), {}, {all});
}

Outcome passScaleDown(Operation *op, RewriterBase &rewriter) {
  if (!keepsScale(op) || !isFloatTensor(op->getResult(0)) ||
      castAfter(op->getResult(0)))
    return NoMatch();
  Scale scale = commonScale(op);
  if (!scale)
    return NoMatch();
  Value result = op->getResult(0);
  rewriter.setInsertionPointAfter(op);
  DCast casts = createCasts(rewriter, result, scale);
  rewriter.replaceAllUsesExcept(result, casts, casts.getArg().getDefiningOp());
  return applied(op,
                 "Gave " + mentionValue(result) + " " + scaleText(scale) + ".",
                 "A " + titleOf(op) + " keeps its input's scale.");
}

Outcome passScaleUp(Operation *op, RewriterBase &rewriter) {
  Scale scale = keepsScale(op) ? resultScale(op->getResult(0)) : nullptr;
  if (!isPlainInt8(scale))
    return NoMatch();
  for (OpOperand *use : floatOperands(op)) {
    if (inputScale(use->get()) == scale)
      continue;
    if (isa<tf::AvgPoolOp>(op))
      return refuse(op, "the scale of its averages could clip its input");
    std::string tensor = mentionValue(use->get());
    scaleOperand(rewriter, *use, scale);
    return applied(op,
                   "Gave " + tensor + " " + scaleText(scale) + ", for " +
                       mention(op) + ".",
                   mention(op) + "'s inputs must share its scale.");
  }
  return NoMatch();
}

} // namespace

Phase settleRanges(bool postTraining) {
  return forEachBlock(
      {{kShareRange.str(), "Give a concatenation's range to its inputs"},
       {kDropRange.str(), "Drop a range where another tensor sets the scale"}},
      [postTraining](Block &block, Recorder &recorder) {
        std::vector<Operation *> all = opsWhere(block, [](Operation *op) {
          return isa<StatisticsOp>(op) && isFloatTensor(op->getResult(0));
        });
        if (postTraining)
          shareRanges(all, recorder);
        dropInheritedRanges(all, postTraining, recorder);
      });
}

Phase castRanges() {
  return {
      {Rewrite{"range-to-casts", "Turn a range into a qcast and a dcast"}
           .on<StatisticsOp>(rangeToCasts),
       Rewrite{"cast-to-signed", "Make a qcast to uint8 one to int8"}.on<QCast>(
           makeSigned)}};
}

Phase spreadScales() {
  return {{Rewrite{"pass-scale-down",
                   "Give the result of an op that moves values their scale"}
               .onAnyOp(passScaleDown),
           Rewrite{"pass-scale-up",
                   "Give the inputs of an op that moves values its scale"}
               .onAnyOp(passScaleUp)}};
}

} // namespace irscope::tfquant
