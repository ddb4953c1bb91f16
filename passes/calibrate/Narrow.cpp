#include "passes/calibrate/Histogram.h"
#include "passes/calibrate/Passes.h"
#include "passes/calibrate/Sampling.h"
#include "passes/calibrate/Stats.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Scales.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

using quantfork::StatisticsOp;

constexpr StringLiteral kNarrowRange = "narrow-range";
constexpr StringLiteral kPercentile = "percentile";
constexpr StringLiteral kLeastError = "least-error";
/// A job's numbers are each tensor's two ends by each method, so that a change
/// of method needs no new job.
constexpr size_t kNumbersEach = 4;

/// The ranges of whole tensors.
std::vector<StatisticsOp> rangesIn(ModuleOp module) {
  std::vector<StatisticsOp> all;
  module.walk([&](StatisticsOp stats) {
    std::optional<Range> range = statsRange(stats);
    if (range && std::isfinite(range->max - range->min) &&
        range->min < range->max && !stats.getAxisStats() &&
        isFloatTensor(stats.getArg()) && stats.getArg().hasOneUse())
      all.push_back(stats);
  });
  return all;
}

Recorder::Numbers choose(func::FuncOp function, ArrayRef<StatisticsOp> all,
                         const PassOptions &options,
                         Recorder::Progress progress) {
  // A very large graph gets coarser histograms.
  constexpr size_t kMostBins = 1 << 23, kFewestEach = 256;
  size_t bins =
      std::clamp(kMostBins / all.size(), kFewestEach, Histogram::kBins);
  std::vector<Histogram> histograms;
  DenseMap<Value, size_t> indices;
  for (StatisticsOp stats : all) {
    indices[stats.getArg()] = histograms.size();
    histograms.emplace_back(*statsRange(stats), bins);
  }
  if (failed(observeSamples(
          function, options, progress,
          [&](size_t, Value value, const Tensor &data) {
            if (auto found = indices.find(value); found != indices.end())
              histograms[found->second].add(data.values<float>());
          })))
    return failure();
  std::vector<float> numbers;
  for (const Histogram &histogram : histograms)
    for (Range range :
         {histogram.percentileRange(options.get<double>(kPercentile)),
          histogram.leastErrorRange(options.get<int64_t>("bits"))})
      numbers.insert(numbers.end(), {float(range.min), float(range.max)});
  return numbers;
}

Outcome narrow(RewriterBase &rewriter, StatisticsOp stats, Range range,
               const std::string &why) {
  Range old = *statsRange(stats);
  // A scale reaches zero whatever its range.
  range = {old.min < 0 ? std::min(range.min, 0.0) : old.min,
           old.max > 0 ? std::max(range.max, 0.0) : old.max};
  if (range.min >= range.max || (range.min == old.min && range.max == old.max))
    return NoMatch();
  if (llvm::any_of(stats->getUsers(), llvm::IsaPred<func::ReturnOp>))
    return refuse(stats, "it is an output, whose greatest values may be the "
                         "ones that matter");
  return applied(setRange(rewriter, stats.getArg(), range),
                 "Narrowed the range of " + mentionTensor(stats) + " to " +
                     rangeText(range) + ".",
                 "It was " + rangeText(old) + ". " + why);
}

LogicalResult narrowAll(const PassOptions &options, ModuleOp module,
                        Recorder &recorder) {
  std::vector<StatisticsOp> all = rangesIn(module);
  if (all.empty())
    return success();
  FailureOr<func::FuncOp> function = functionToSample(module, options);
  if (failed(function))
    return failure();
  const auto &method = options.get<std::string>("method");
  if (options.get<std::string>("data").empty())
    return emitError(function->getLoc())
           << "calibration by " << method
           << " needs the values within each range: pass --data FILE.npz with "
              "typical inputs, or calibrate by min-max";

  Recorder::Numbers numbers = recorder.job([&](Recorder::Progress progress) {
    return choose(*function, all, options, progress);
  });
  if (failed(numbers))
    return failure();
  if (numbers->size() != kNumbersEach * all.size())
    return emitError(function->getLoc())
           << "the model changed while it was being calibrated";
  std::string why =
      method == kPercentile
          ? "At most " + numberText(100 - options.get<double>(kPercentile)) +
                "% of the values lie beyond either end."
          : "The finer steps save more squared error than clipping adds.";
  for (auto [index, stats] : llvm::enumerate(all)) {
    const float *ends =
        &(*numbers)[kNumbersEach * index + (method == kPercentile ? 0 : 2)];
    recorder.step(kNarrowRange, stats, [&](RewriterBase &rewriter) {
      return narrow(rewriter, stats, {ends[0], ends[1]}, why);
    });
  }
  return success();
}

Phase phaseFor(const PassOptions &options) {
  const auto &method = options.get<std::string>("method");
  double percentile = options.get<double>(kPercentile);
  int64_t bits = options.get<int64_t>("bits");
  if (method != kPercentile && method != kLeastError)
    return failWith("method must be percentile or least-error");
  if (!(percentile > 50 && percentile <= 100))
    return failWith("percentile must be above 50, and at most 100");
  if (bits < 2 || bits > 16)
    return failWith("bits must be from 2 to 16");
  return {{{kNarrowRange.str(), "Clip a tensor's rarest values"}},
          std::bind_front(narrowAll, options)};
}

} // namespace

PassSpec narrowRanges() {
  std::vector<OptionSpec> options = {
      {"method", kLeastError.str(), "percentile or least-error"},
      {kPercentile.str(), 99.99,
       "For percentile: how many of 100 values each end keeps"},
      {"bits", int64_t(8), "For least-error: the width of the integers"}};
  llvm::append_range(options, dataOptions());
  return {
      "narrow-ranges",
      "Narrow the measured ranges, from histograms of the values", options,
      [](const PassOptions &given) { return std::vector{phaseFor(given)}; }};
}

} // namespace irscope
