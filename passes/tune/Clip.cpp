#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Range.h"
#include "passes/calibrate/Histogram.h"
#include "passes/calibrate/Sampling.h"
#include "passes/calibrate/Stats.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Target.h"
#include "passes/tune/Tuning.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kClipRange = "clip-range";
constexpr StringLiteral kClipConstant = "clip-constant";

std::optional<Range> givenRange(const PassOptions &options) {
  Range range{options.get<double>("min"), options.get<double>("max")};
  return range.min == 0 && range.max == 0 ? std::nullopt : std::optional(range);
}

std::string whyText(const PassOptions &options) {
  return givenRange(options) ? "Values outside it become its ends."
                             : "There, rounding and clipping together have "
                               "the least squared error.";
}

LogicalResult clipConstant(Value constant, const PassOptions &options,
                           Recorder &recorder) {
  std::optional<Tensor> data = readConstant(constant);
  if (!data || !rangeOf(data->values<float>()).finite)
    return cannot("clip", constant, "its values are missing or not finite");
  ValueRange seen = rangeOf(data->values<float>());
  Histogram histogram({seen.min, seen.max});
  histogram.add(data->values<float>());
  Range range = givenRange(options).value_or(histogram.leastErrorRange());

  recorder.step(kClipConstant, siteOf(constant), [&](RewriterBase &rewriter) {
    Tensor clipped = Tensor::allocate(DType::F32, data->shape());
    llvm::transform(data->values<float>(),
                    clipped.mutableValues<float>().begin(), [&](float value) {
                      return std::clamp<float>(value, float(range.min),
                                               float(range.max));
                    });
    Outcome outcome = applied(siteOf(constant),
                              "Clipped " + mentionTensor(constant) + " from " +
                                  rangeText({seen.min, seen.max}) + " to " +
                                  rangeText(range) + ".",
                              whyText(options));
    rewriter.setInsertionPointAfterValue(constant);
    rewriter.replaceOp(constant.getDefiningOp(),
                       createConstant(rewriter, constant.getLoc(), clipped));
    return outcome;
  });
  return success();
}

FailureOr<Range> leastErrorRange(const Ranged &group, func::FuncOp function,
                                 const PassOptions &options,
                                 Recorder &recorder) {
  Recorder::Numbers ends =
      recorder.job([&](Recorder::Progress progress) -> Recorder::Numbers {
        Histogram histogram(group.range);
        if (failed(observeSamples(function, options, progress,
                                  [&](size_t, Value value, const Tensor &data) {
                                    if (llvm::is_contained(group.tensors,
                                                           value))
                                      histogram.add(data.values<float>());
                                  })))
          return failure();
        Range range = histogram.leastErrorRange();
        return std::vector{float(range.min), float(range.max)};
      });
  if (failed(ends))
    return failure();
  return Range{ends->front(), ends->back()};
}

LogicalResult clip(Value tensor, const PassOptions &options,
                   Recorder &recorder) {
  std::optional<Range> range = givenRange(options);
  if (range && !(range->min < range->max))
    return cannot("clip", tensor, "min must be below max");
  if (constantAttr(tensor))
    return clipConstant(tensor, options, recorder);

  auto function = tensor.getParentRegion()->getParentOfType<func::FuncOp>();
  ScaleGroups groups(function);
  if (Operation *op = groups.of(tensor)->fixedBy)
    return cannot("clip", tensor,
                  "TFLite's " + titleOf(op) + " dictates its scale");
  Ranged group(*groups.of(tensor));
  if (group.tensors.empty())
    return cannot("clip", tensor,
                  groups.of(tensor)->scale ? "the model itself sets its scale"
                                           : "it has no calibrated range");
  if (!range && options.get<std::string>("data").empty())
    return cannot("clip", tensor, "give a range as =MIN:MAX, or pass --data");
  if (!range)
    range = leastErrorRange(group, function, options, recorder);
  if (!range)
    return failure();
  recorder.step(kClipRange, siteOf(tensor), [&](RewriterBase &rewriter) {
    group.set(rewriter, *range);
    return applied(siteOf(tensor),
                   "Clipped " + mentionTensor(tensor) + " to " +
                       rangeText(*range) + " (it was " +
                       rangeText(group.range) + ").",
                   whyText(options));
  });
  return success();
}

} // namespace

PassSpec fixClip() {
  std::vector<OptionSpec> options = dataOptions();
  options.push_back({"min", 0.0, "With max at 0 too: the least-error range"});
  options.push_back({"max", 0.0, "The new range's upper end"});
  return fixPass("fix-clip", "Narrow a tensor's range", std::move(options),
                 {{kClipRange.str(), "Replace a calibrated range"},
                  {kClipConstant.str(), "Clip a constant's values"}},
                 clip);
}

} // namespace irscope
