#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Prepare.h"
#include "passes/quant/Recipes.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kJoinRanges = "join-state-range";
constexpr StringLiteral kScaleInside = "scale-lstm-intermediate";
constexpr StringLiteral kScaleState = "scale-state";
constexpr StringLiteral kScaleWeights = "scale-recurrent-weights";

Outcome joinRanges(Operation *op, RewriterBase &rewriter) {
  Value result = op->getResult(0);
  Operation *stats = op->getOperand(lstm::kOutputState).getDefiningOp();
  std::optional<Range> state = statsRange(stats);
  std::optional<Range> written =
      result.hasOneUse() ? statsRange(*result.user_begin()) : std::nullopt;
  if (!state || !written ||
      (state->min == written->min && state->max == written->max))
    return NoMatch();
  Range both{std::min(state->min, written->min),
             std::max(state->max, written->max)};
  setRange(rewriter, stats, both);
  setRange(rewriter, *result.user_begin(), both);
  return applied(op,
                 "Gave " + mention(op) + "'s result and output state one " +
                     "range, " + rangeText(both) + ".",
                 "Each step's result is the next step's state.");
}

/// The most that a tensor inside an LSTM can be, given its operands' scales.
std::optional<double> boundOf(Operation *op, StringRef name) {
  // The output is a logistic times a tanh.
  double bound = name == lstm::kHidden ? 1 : 0;
  for (auto [weights, activation] : productsIn(op, name)) {
    quant::QuantizedType scale = scaleRead(op->getOperand(activation));
    std::optional<Tensor> data =
        readConstant(originOf(op->getOperand(weights)));
    if (!scale || !data || data->rank() == 0 || data->size() == 0)
      return std::nullopt;
    Tensor real = realValues(*data);
    std::vector<double> rows(real.shape().front());
    for (auto [index, weight] : llvm::enumerate(real.values<float>()))
      rows[index / (real.size() / rows.size())] += std::abs(weight);
    Range range = rangeOfScale(scale);
    bound += std::ranges::max(rows) * std::max(-range.min, range.max);
  }
  return std::isfinite(bound) ? std::optional(bound) : std::nullopt;
}

Outcome scaleIntermediate(Operation *op, StringRef name, RewriterBase &rewriter,
                          bool floatSteps) {
  if (intermediateScale(op, name))
    return NoMatch();
  auto type = op->getAttrOfType<TypeAttr>(name);
  auto measured = type ? dyn_cast<quant::CalibratedQuantizedType>(
                             getElementTypeOrSelf(type.getValue()))
                       : nullptr;
  bool isHidden = name == lstm::kHidden;
  Range range;
  if (measured)
    range = {measured.getMin(), measured.getMax()};
  else if (!llvm::is_contained(neededIntermediates(op), name))
    return NoMatch();
  else if (std::optional<double> bound = boundOf(op, name))
    range = {-*bound, *bound};
  else
    return refuse(op, "the model has no range for its " + name +
                          ", and its operands have none to work it out from");
  quant::QuantizedType scale =
      activationScale(op->getContext(),
                      {.bits = isHidden ? 8u : 16u,
                       .narrow = !isHidden,
                       .floatSteps = floatSteps && isHidden},
                      {range});
  rewriter.modifyOpInPlace(op, [&] { setIntermediate(op, name, scale); });
  return applied(
      op, "Gave " + mention(op) + "'s " + name + " " + scaleText(scale) + ".",
      Twine("This tensor inside the layer ") +
          (measured ? "was measured within " : "cannot leave ") +
          rangeText(range) + ".");
}

Outcome scaleState(Operation *op, const OperandRule &rule,
                   RewriterBase &rewriter, bool floatSteps) {
  Value state = op->getOperand(rule.operand);
  Operation *stats = state.getDefiningOp();
  if (scaleRead(state))
    return NoMatch();
  std::optional<Range> range = statsRange(stats);
  if (!range || !std::isfinite(range->max - range->min))
    return rule.kind == OperandRule::Input
               ? Outcome(NoMatch())
               : refuse(op, "there is no range for its " + rule.name);
  quant::QuantizedType scale = activationScale(
      op->getContext(), {.bits = 16, .narrow = true, .floatSteps = floatSteps},
      {*range});
  std::string why = "Its range, " + rangeText(*range) + ", is ";
  if (rule.kind == OperandRule::CellState) {
    // The kernel's tanh wants no fewer than 0 bits before the point.
    double bound = std::exp2(
        std::ceil(std::log2(std::max({-range->min, range->max, 1.0}))));
    scale = scaleType(op->getContext(), {.bits = 16}, {bound / 32768}, {0});
    why += "widened to ±" + numberText(bound) +
           ", since the kernel rescales it by shifts.";
  } else {
    why += "made symmetric.";
  }
  rewriter.setInsertionPoint(stats);
  Value casts = createCasts(rewriter, stats->getOperand(0), scale,
                            rule.kind == OperandRule::Input);
  rewriter.replaceOp(stats, casts);
  return applied(op, gaveText(casts, scale), why);
}

Outcome scaleShortWeights(OpOperand &use, RewriterBase &rewriter) {
  constexpr int64_t kLargest = 512;
  Operation *op = use.getOwner();
  std::optional<Tensor> data = readConstant(use.get());
  auto ranges = data ? rangesAlong(*data, -1) : std::nullopt;
  if (!ranges)
    return refuse(op, "its time weights are not finite numbers");
  double step = std::max(-ranges->front().min, ranges->front().max) / kLargest;
  quant::QuantizedType scale =
      scaleLike(scaleType(op->getContext(), {.bits = 16}, {step}, {0}),
                {.scales = {step},
                 .zeroPoints = {0},
                 .storageMin = -kLargest,
                 .storageMax = kLargest});
  giveScale(rewriter, use, scale);
  return applied(op, gaveText(use.get(), scale),
                 "The largest magnitude becomes 512, which leaves room for the "
                 "sum over time.");
}

void followRecipe(Operation *op, Recorder &recorder, const Storage &storage) {
  if (isLstm(op))
    recorder.step(kJoinRanges, op, [&](RewriterBase &rewriter) {
      return joinRanges(op, rewriter);
    });
  for (const OperandRule &rule : recipeOf(op)) {
    using enum OperandRule::Kind;
    OpOperand &use = op->getOpOperand(rule.operand);
    if (!isFloatTensor(use.get()))
      continue;
    if (rule.kind == State || rule.kind == CellState ||
        (rule.kind == Input && storage.bits == 16 && isLstm(op)))
      recorder.step(kScaleState, op, [&](RewriterBase &rewriter) {
        return scaleState(op, rule, rewriter, storage.floatSteps);
      });
    else if ((rule.kind == Weights || rule.kind == ShortWeights) &&
             constantAttr(use.get()))
      recorder.step(kScaleWeights, op, [&](RewriterBase &rewriter) {
        Storage weights{.bits = rule.bits,
                        .narrow = true,
                        .floatSteps = storage.floatSteps};
        return rule.kind == ShortWeights
                   ? scaleShortWeights(use, rewriter)
                   : scaleByValues(use, rewriter, weights, /*symmetric=*/true);
      });
  }
}

} // namespace

Phase scaleRecurrentLayers(const PrepareOptions &options) {
  return forEachBlock(
      {{kJoinRanges.str(), "Give an LSTM's result and state one range"},
       {kScaleState.str(), "Give an LSTM's or an SVDF's state 16 bits"},
       {kScaleWeights.str(), "Choose scales for an LSTM's or SVDF's weights"}},
      [options](Block &block, Recorder &recorder) {
        if (options.postTraining && options.infersScales(block))
          for (Operation *op : opsWhere(block, hasRecipe))
            followRecipe(op, recorder, options.activations);
      });
}

Phase scaleIntermediates(const PrepareOptions &options) {
  return forEachBlock(
      {{kScaleInside.str(), "Give a tensor inside an LSTM its scale"}},
      [options](Block &block, Recorder &recorder) {
        if (!options.postTraining || !options.infersScales(block))
          return;
        for (Operation *op : opsWhere(block, isLstm)) {
          SmallVector<StringRef> names = neededIntermediates(op);
          if (!llvm::is_contained(names, lstm::kHidden))
            names.push_back(lstm::kHidden);
          for (StringRef name : names)
            recorder.step(kScaleInside, op, [&](RewriterBase &rewriter) {
              return scaleIntermediate(op, name, rewriter,
                                       options.activations.floatSteps);
            });
        }
      });
}

} // namespace irscope
