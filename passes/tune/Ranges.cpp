#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Range.h"
#include "passes/calibrate/Histogram.h"
#include "passes/calibrate/Sampling.h"
#include "passes/calibrate/Stats.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Scales.h"
#include "passes/tune/Needs.h"
#include "passes/tune/Noise.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Target.h"
#include "passes/tune/Tuning.h"

#include <deque>
#include <mutex>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kChooseRange = "choose-least-error-range";
constexpr StringLiteral kAlignRange = "align-scaled-range";

/// Clipping errs the same way in neighbouring values, so it averages out less
/// than rounding does.
constexpr double kClipWeight = 2;
constexpr double kUnseenWeight = 0.2;
/// How far past the values that were seen the unseen ones may take a range.
constexpr double kMostReach = 1.5;
/// An error in a logit counts by the square of its probability.
constexpr double kLowLogitWeight = 0.02;
/// The share of a model's noise that its tensors together may add for room, and
/// how many times wider that may make a range.
constexpr double kNoiseForRoom = 0.3;
constexpr double kMostRoom = 2.5;

/// The tensor that `tensor` is a constant multiple of, or a constant away from.
Value sourceOf(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (!isa_and_nonnull<tfl::MulOp, tfl::AddOp, tfl::SubOp>(op) ||
      activationOf(op) != "NONE" || !readUniform(op->getOperand(1)))
    return {};
  return originOf(op->getOperand(0));
}

/// Whether it is a model's input, perhaps moved or normalized. Such data often
/// lies on a grid, as pixels do, which its whole range fits exactly.
bool isInput(Value tensor) {
  while (Operation *op = tensor.getDefiningOp()) {
    if (Value source = sourceOf(tensor))
      tensor = source;
    else if (sharesScale(op) && floatOperands(op).size() == 1)
      tensor = originOf(floatOperands(op)[0]->get());
    else
      return false;
  }
  return true;
}

/// An error in a recurrent op's state comes back at each turn.
bool isState(Value tensor) { return isVariableTensor(tensor.getDefiningOp()); }

/// The values that a tensor cannot leave, whatever the input.
Range possibleRange(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  while (op && sharesScale(op) && floatOperands(op).size() == 1 &&
         activationOf(op) == "NONE")
    op = originOf(floatOperands(op)[0]->get()).getDefiningOp();
  if (op && (isa<tfl::Relu6Op>(op) || activationOf(op) == "RELU6"))
    return {0, 6};
  if (isa_and_nonnull<tfl::HardSwishOp>(op))
    return {-0.375, INFINITY};
  if (isa_and_nonnull<tfl::GeluOp>(op))
    return {-0.171, INFINITY};
  return {-INFINITY, INFINITY};
}

/// The error that values beyond a side's greatest will have, in as many new
/// samples again: one is expected, in an exponential tail.
double unseenError(const Peaks &peaks, double end) {
  // Equalizing has evened out these very peaks, so they understate the tail.
  constexpr double kLeastOvershoot = 0.07;
  double mean = std::max(peaks.overshoot(), kLeastOvershoot * peaks.greatest());
  double gap = end - peaks.greatest();
  if (mean == 0)
    return 0;
  return gap >= 0 ? 2 * mean * mean * std::exp(-gap / mean)
                  : 2 * mean * (mean - gap);
}

/// What the samples show of the tensors that share one scale.
class Spread {
public:
  explicit Spread(const Ranged &group)
      : m_calibrated(group.range),
        m_histogram({3 * std::min(group.range.min, 0.0),
                     3 * std::max(group.range.max, 0.0)}) {}

  void allow(const Needs &needs, Range possible) {
    m_bounds = {
        std::min(m_bounds.min, std::max(needs.bounds().min, possible.min)),
        std::max(m_bounds.max, std::min(needs.bounds().max, possible.max))};
    m_lowWeight = std::max(m_lowWeight, needs.isLogits() ? kLowLogitWeight : 1);
  }

  void add(std::span<const float> values) {
    m_histogram.add(values);
    ValueRange range = rangeOf(values);
    std::lock_guard lock(m_mutex);
    m_low.add(std::max(-range.min, 0.0f));
    m_high.add(std::max(range.max, 0.0f));
  }

  /// Rounding may have a mean squared error of `harmless` in any case.
  Range choose(double harmless, bool mayNarrow) const {
    Range seen{-m_low.greatest(), m_high.greatest()};
    if (!(seen.min < seen.max))
      return m_calibrated;
    Range best = m_histogram.leastErrorRange(8, kClipWeight, [&](Range range) {
      return kUnseenWeight * (m_lowWeight * unseenError(m_low, -range.min) +
                              unseenError(m_high, range.max));
    });
    // A histogram this coarse says too little.
    constexpr double kMostSlack = 8;
    if (m_calibrated.max - m_calibrated.min >
        kMostSlack * (seen.max - seen.min))
      best = {seen.min - m_low.overshoot(), seen.max + m_high.overshoot()};
    // A long tail would take the steps that the bulk of the values needs.
    double reach = mayNarrow ? kMostReach : kMostRoom;
    best = {std::max(best.min, reach * seen.min),
            std::min(best.max, reach * seen.max)};
    if (!mayNarrow)
      best = {std::min(best.min, m_calibrated.min),
              std::max(best.max, m_calibrated.max)};
    // Where finer steps would be lost in the noise, room for unusual inputs is
    // worth more.
    double room = std::clamp(
        255 * std::sqrt(12 * harmless) / (best.max - best.min), 1.0, kMostRoom);
    if (!std::isfinite(room))
      room = 1;
    return {std::max(room * best.min, m_bounds.min),
            std::min(room * best.max, m_bounds.max)};
  }

private:
  Range m_calibrated, m_bounds{0, 0};
  double m_lowWeight = 0;
  Histogram m_histogram;
  std::mutex m_mutex;
  Peaks m_low, m_high;
};

/// The two ends of each group's range.
Recorder::Numbers chooseRanges(func::FuncOp function, const ScaleGroups &all,
                               ArrayRef<Ranged> groups,
                               const PassOptions &options,
                               Recorder::Progress progress) {
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();

  std::deque<Spread> spreads;
  DenseMap<Value, std::pair<Needs, Spread *>> watched;
  for (const Ranged &group : groups) {
    Spread &spread = spreads.emplace_back(group);
    for (Value tensor : group.tensors)
      if (Needs needs(tensor, all); !needs.isEmpty()) {
        spread.allow(needs, possibleRange(tensor));
        watched.try_emplace(tensor, needs, &spread);
      }
  }
  // As in plain int8, ranges know all samples: one that is left out would be
  // clipped for no gain.
  auto observe = [&](size_t, Value value, const Tensor &data) {
    auto found = watched.find(value);
    if (found != watched.end())
      found->second.second->add(found->second.first.neededValues(data));
  };
  if (failed(observeSamples(function, options, progress, observe)))
    return failure();
  std::vector<float> ends;
  FailureOr<DenseMap<Value, double>> noise =
      accumulatedNoise(function, *samples, options);
  if (failed(noise))
    return failure();
  for (auto [group, spread] : llvm::zip(groups, spreads)) {
    Range range = spread.choose(kNoiseForRoom / double(groups.size()) *
                                    noise->lookup(group.tensors.front()),
                                samples->size() >= kEnoughSamples);
    ends.insert(ends.end(), {float(range.min), float(range.max)});
  }
  return ends;
}

/// A tensor that is multiplied or moved by a number is not rounded again if its
/// range is too.
Outcome alignRange(RewriterBase &rewriter, const Ranged &group) {
  Value tensor = group.tensors.front(), source = sourceOf(tensor);
  std::optional<Range> from =
      source ? statsRange(statsOn(source)) : std::nullopt;
  if (!from || (isInput(tensor) ? !llvm::all_of(group.tensors, isInput)
                                : group.tensors.size() > 1 ||
                                      hasFixedScale(siteOf(source))))
    return NoMatch();
  Operation *op = tensor.getDefiningOp();
  double number = *readUniform(op->getOperand(1));
  auto image = [&](double value) {
    return isa<tfl::MulOp>(op)   ? value * number
           : isa<tfl::AddOp>(op) ? value + number
                                 : value - number;
  };
  auto [min, max] = std::minmax({image(from->min), image(from->max)});
  // Its readers may need so much less that rounding again is the smaller loss.
  constexpr double kMostWidening = 1.5;
  Range own = *statsRange(statsOn(tensor));
  if (!(min < max) || (float(min) == own.min && float(max) == own.max) ||
      max - min > kMostWidening * (own.max - own.min) ||
      (!isInput(tensor) && !isa<tfl::MulOp>(op)))
    return NoMatch();
  group.set(rewriter, {min, max});

  return applied(
      op,
      "Set the range of " + mentionTensor(tensor) + " to " +
          rangeText({min, max}) + ".",
      "That is what " + mention(op) +
          " makes of its input's, so the integers keep their steps.");
}

LogicalResult tuneRangesOf(func::FuncOp function, const PassOptions &options,
                           Recorder &recorder) {
  std::vector<Ranged> groups;
  ScaleGroups all(function);
  for (const ScaleGroup &group : all.all())
    if (Ranged ranged(group); !group.fixedBy && !group.scale &&
                              !ranged.tensors.empty() &&
                              llvm::none_of(group.tensors, isState))
      groups.push_back(ranged);
  if (groups.empty())
    return success();
  Recorder::Numbers ends = recorder.job([&](Recorder::Progress progress) {
    return chooseRanges(function, all, groups, options, progress);
  });
  if (failed(ends))
    return failure();
  for (auto [index, group] : llvm::enumerate(groups)) {
    Value tensor = group.tensors.front();
    Range range{(*ends)[2 * index], (*ends)[2 * index + 1]};
    recorder.step(kChooseRange, siteOf(tensor), [&](RewriterBase &rewriter) {
      if (!(range.min < range.max) || llvm::any_of(group.tensors, isInput) ||
          (range.min == group.range.min && range.max == group.range.max))
        return Outcome(NoMatch());
      group.set(rewriter, range);
      return applied(siteOf(tensor),
                     "Set the range of " + mentionTensor(tensor) + " to " +
                         rangeText(range) + " (it was " +
                         rangeText(group.range) + ").",
                     "Rounding and clipping then cost its readers least, on "
                     "new samples too.");
    });
    recorder.step(kAlignRange, siteOf(tensor), [&](RewriterBase &rewriter) {
      return alignRange(rewriter, group);
    });
  }
  return success();
}

} // namespace

PassSpec tuneRanges() {
  return tuningPass(
      "tune-ranges", "Choose the ranges that lose least", {},
      {{kChooseRange.str(), "Weigh a range's rounding against its clipping"},
       {kAlignRange.str(), "Carry a range across a Mul or Add of a number"}},
      tuneRangesOf);
}

} // namespace irscope
