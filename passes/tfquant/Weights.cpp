#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Range.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

using namespace mlir;

/// The scales of the constants that lifted layers read.
namespace irscope::tfquant {
namespace {

constexpr StringLiteral kScaleWeights = "scale-call-weights";
constexpr StringLiteral kScaleBias = "scale-call-bias";

/// A constant bias of finite floats, or nothing.
std::optional<Tensor> biasData(Operation *call) {
  OpOperand *bias = biasOf(call);
  std::optional<Tensor> data = bias ? readConstant(bias->get()) : std::nullopt;
  return data && data->dtype() == DType::F32 && data->rank() == 1 &&
                 rangeOf(data->values<float>()).finite
             ? data
             : std::nullopt;
}

/// Widens the weights' ranges until the bias leaves half of int32 for the
/// products. Says whether any needed it.
bool makeRoomForBias(Operation *call, std::vector<Range> &ranges) {
  std::optional<Tensor> bias = biasData(call);
  Scale input = inputScale(call->getOperand(0));
  if (!bias || !isPlainInt8(input))
    return false;
  double inputStep = quantizationOf(input)->scales[0];
  bool widened = false;
  for (auto [channel, value] : llvm::enumerate(bias->values<float>())) {
    Range &range = ranges[channel % ranges.size()];
    double least = std::abs(value) / kLargestBias / inputStep * INT8_MAX;
    if (least > std::max(-range.min, range.max)) {
      range.max = least;
      widened = true;
    }
  }
  return widened;
}

Outcome scaleWeights(OpOperand &use, bool perChannel, RewriterBase &rewriter) {
  Operation *call = use.getOwner();
  const LayerKind &kind = *kindOfCall(call);
  if (!constantAttr(use.get()) || !isFloatTensor(use.get()))
    return NoMatch();
  std::optional<Tensor> data = readConstant(use.get());
  if (!data || data->size() == 0)
    return refuse(call, "the values of its weights are not available");
  bool isWeights = use.getOperandNumber() == kind.weightsIndex();
  int axis = perChannel && isWeights ? kind.channelAxis(use.get()) : -1;
  std::optional<std::vector<Range>> ranges = rangesAlong(*data, axis);
  if (!ranges)
    return refuse(call, "its weights hold a NaN or an infinity");
  bool widened = isWeights && makeRoomForBias(call, *ranges);
  Scale scale =
      scaleCovering(call->getContext(), {.narrow = true}, *ranges, true, axis);
  scaleOperand(rewriter, use, scale);
  return applied(
      call, "Gave " + mentionValue(use.get()) + " " + scaleText(scale) + ".",
      widened ? "The steps are wider than the weights need, so that the bias "
                "fits in int32."
      : axis < 0 ? "The largest magnitude becomes 127."
                 : "Each channel's largest magnitude becomes 127.");
}

Outcome scaleBias(Operation *call, RewriterBase &rewriter) {
  std::optional<Tensor> bias = biasData(call);
  Scale input = inputScale(call->getOperand(0));
  Scale weights = inputScale(call->getOperand(1));
  if (!bias || !isPlainInt8(input) || !weights)
    return NoMatch();
  Quantization sums = *quantizationOf(weights);
  if (sums.axis >= 0 && int64_t(sums.scales.size()) != bias->size())
    return refuse(call, "its weights' scales are not one for each channel");
  for (double &step : sums.scales)
    step *= quantizationOf(input)->scales[0];
  for (auto [channel, value] : llvm::enumerate(bias->values<float>()))
    if (!(std::abs(value) / sums.scales[channel % sums.scales.size()] <=
          INT32_MAX))
      return refuse(call,
                    "its bias " + numberText(value) + " does not fit in int32");
  Scale scale = scaleType(call->getContext(), {.bits = 32}, sums.scales,
                          std::vector<int64_t>(sums.scales.size()),
                          sums.axis < 0 ? -1 : 0);
  scaleOperand(rewriter, *biasOf(call), scale);
  return applied(call,
                 "Gave " + mention(call) + "'s bias " + scaleText(scale) + ".",
                 "It joins the products in int32, so its scale is the input's "
                 "times the weights'.");
}

} // namespace

Phase scaleConstants(bool perChannel) {
  return {{{kScaleWeights.str(), "Choose scales for a lifted layer's weights"},
           {kScaleBias.str(),
            "Give a lifted layer's bias the scale of its products"}},
          [perChannel](ModuleOp module, Recorder &recorder) {
            for (Operation *call : quantizableCalls(module)) {
              for (OpOperand &use : call->getOpOperands().take_front(2))
                recorder.step(kScaleWeights, call, [&](RewriterBase &rewriter) {
                  return scaleWeights(use, perChannel, rewriter);
                });
              recorder.step(kScaleBias, call, [&](RewriterBase &rewriter) {
                return scaleBias(call, rewriter);
              });
            }
            return success();
          }};
}

} // namespace irscope::tfquant
