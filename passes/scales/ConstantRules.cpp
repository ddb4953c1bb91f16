#include "model/dialect/common/Constants.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "passes/fusion/Layer.h"
#include "passes/inspect/QuantFigures.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"
#include "passes/scales/Inquiry.h"

namespace irscope::scales {
namespace {

using inspection::Channels;
using mlir::Value;

std::optional<Layer> layerOf(const Inquiry &inquiry) {
  mlir::OpOperand *use = useAt(inquiry.site);
  return use ? Layer::of(use->getOwner()) : std::nullopt;
}

/// Absent when it has no values, or they were elided.
Tensor dataOf(const Inquiry &inquiry, const inspection::Site &site) try {
  return inspection::isWeight(site.value)
             ? inquiry.inspector.valuesOf(site)->tensorAt(0)
             : Tensor();
} catch (const Error &) {
  return {};
}

/// The weights before they were rounded, if a step holds them.
Tensor floatsOf(const Inquiry &inquiry, const Tensor &integers) {
  std::optional<inspection::Site> twin =
      inquiry.site.at(originOf(inquiry.site.value));
  if (quantizationOf(twin->value))
    twin = floatTwin(inquiry.timeline(), inquiry.site);
  Tensor floats = twin ? dataOf(inquiry, *twin) : Tensor();
  return floats && inspection::couldBeTwins(integers, floats)
             ? realValues(floats)
             : Tensor();
}

Range rangeIn(const Tensor &floats, Channels channels, int64_t channel) {
  Range range{INFINITY, -INFINITY};
  int64_t run = std::min(channels.run, floats.size());
  for (int64_t start = channel * run; start < floats.size();
       start += channels.count * run) {
    ValueRange part = rangeOf(floats.values<float>().subspan(start, run));
    range = {std::min<double>(range.min, part.min),
             std::max<double>(range.max, part.max)};
  }
  return range;
}

double largestOf(Range range) { return std::max(-range.min, range.max); }

/// "channel 3 of conv1's weights"
void mentionPart(Stage &stage, const Inquiry &inquiry) {
  if (inquiry.grid.scales.size() > 1)
    stage << (inquiry.grid.blockSize ? "block " : "channel ") +
                 std::to_string(inquiry.channel) + " of ";
  stage << inquiry.self;
}

bool explainGuard(const Inquiry &inquiry) {
  std::optional<Layer> layer = layerOf(inquiry);
  if (!layer || layer->weights != useAt(inquiry.site) ||
      isAbsent(layer->bias->get()))
    return false;
  std::optional<double> input = scaleAt(inquiry, layer->input->get());
  Tensor bias = dataOf(inquiry, inquiry.site.at(originOf(layer->bias->get())));
  auto count = int64_t(inquiry.grid.scales.size());
  if (!input || !bias || bias.size() < count)
    return false;
  double largest = largestOf(
      rangeIn(realValues(bias), {count, 1}, int64_t(inquiry.channel)));
  if (!inquiry.isScale(largest / kLargestBias / *input))
    return false;

  inquiry.origin.isImplied = bias.quantization();
  Stage stage = inquiry.conclude("bias-guard", "Widened for the bias",
                                 layer->result(), "sets the scale");
  stage << "On the weights' own scale, "
        << inquiry.places.link(layer->bias->get())
        << " would fill more than half of int32. The scale of ";
  mentionPart(stage, inquiry);
  stage << " is widened until it just fits, given that of "
        << inquiry.places.link(layer->input->get()) << ".";
  stage.equation("largest bias", "", largest);
  stage.equation("input scale", "", *input);
  stage.equation("scale",
                 figure(largest) + " / (" + figure(kLargestBias) + " × " +
                     figure(*input) + ")",
                 inquiry.scale());
  inquiry.origin.tensors.push_back(inquiry.places.portOf(layer->bias->get()));
  return true;
}

Stage concludeWeights(const Inquiry &inquiry, std::string title) {
  return inquiry.conclude("weights", std::move(title), inquiry.site.value,
                          "sets the scale");
}

bool explainFloats(const Inquiry &inquiry, Range range) {
  auto highest = double(inquiry.grid.storageMax);
  double largest = largestOf(range);
  if (inquiry.zeroPoint() == 0 && inquiry.isScale(largest / highest)) {
    Stage stage = concludeWeights(inquiry, "From its largest value");
    stage << "The largest magnitude in ";
    mentionPart(stage, inquiry);
    stage << " becomes " + figure(highest) + ", and zero stays 0.";
    stage.range("values", "", range.min, range.max);
    stage.equation("scale", figure(largest) + " / " + figure(highest),
                   inquiry.scale());
    stage.equation("zero point", "", 0);
    return true;
  }
  Range spread{std::min(range.min, 0.0), std::max(range.max, 0.0)};
  constexpr double kNextToNothing = 1e-6;
  if (spread.max - spread.min > kNextToNothing &&
      !inquiry.isScale((spread.max - spread.min) /
                       (highest - double(inquiry.grid.storageMin))))
    return false;
  Stage stage = concludeWeights(inquiry, "From its values");
  stage << "The scale covers zero and the range of ";
  mentionPart(stage, inquiry);
  stage << ".";
  stage.range("values", "", range.min, range.max);
  spreadRange(stage, inquiry, spread);
  return true;
}

void explainIntegers(const Inquiry &inquiry, Range stored) {
  auto highest = double(inquiry.grid.storageMax);
  double largest = largestOf(stored);
  inquiry.origin.isImplied = true;
  Stage stage = concludeWeights(inquiry, "What its integers imply");
  stage << "No step holds float values that give this scale. In ";
  mentionPart(stage, inquiry);
  stage.range("stored", "", stored.min, stored.max);
  stage.equation("scale", "", inquiry.scale());
  stage.equation("zero point", "", double(inquiry.zeroPoint()));
  if (inquiry.zeroPoint() == 0 && largest == highest) {
    stage << " the integers reach " + figure(highest) +
                 ", as they do when the scale is the largest magnitude / " +
                 figure(highest) + ".";
    stage.equation("implied largest", figure(highest) + " × scale",
                   highest * inquiry.scale());
    return;
  }
  if (stored.min == stored.max && stored.min == double(inquiry.zeroPoint()))
    stage << " every value is zero, so any scale would do.";
  else if (largest < highest && inquiry.zeroPoint() == 0)
    stage << " the integers stop short of " + figure(highest) +
                 ", so the scale covers more than these values.";
  else
    stage << " the scale and zero point imply this range.";
  writeReach(stage, inquiry, "implied range");
}

} // namespace

bool explainBias(const Inquiry &inquiry) {
  std::optional<Layer> layer = layerOf(inquiry);
  if (!layer || layer->bias != useAt(inquiry.site))
    return false;
  std::optional<double> input = scaleAt(inquiry, layer->input->get());
  std::optional<double> weights = scaleAt(inquiry, layer->weights->get());
  if (!input || !weights)
    return false;
  bool agrees = inquiry.isScale(*input * *weights);
  Stage stage = inquiry.conclude("bias", "From the input and the weights",
                                 layer->result(), "sets the scale");
  stage << "A bias is added to the sum of products, so ";
  mentionPart(stage, inquiry);
  stage << " must have their scale: that of "
        << inquiry.places.link(layer->input->get()) << " times that of "
        << inquiry.places.link(layer->weights->get()) << ".";
  stage.equation("input scale", "", *input);
  stage.equation("weight scale", "", *weights);
  stage.equation(agrees ? "scale" : "product",
                 figure(*input) + " × " + figure(*weights),
                 agrees ? inquiry.scale() : *input * *weights);
  if (!agrees) {
    stage << " Its own scale is another, which the kernel does not read.";
    stage.equation("scale", "", inquiry.scale());
  }
  for (mlir::OpOperand *use : {layer->input, layer->weights})
    inquiry.origin.tensors.emplace_back(inquiry.site.port.op(),
                                        use->getOperandNumber(), false);
  return true;
}

bool explainWeights(const Inquiry &inquiry) {
  Value constant = originOf(inquiry.site.value);
  if (!inspection::isWeight(constant) ||
      isVariableTensor(constant.getDefiningOp()) ||
      (inquiry.group && !inquiry.group->ties.empty()))
    return false;
  Tensor integers = dataOf(inquiry, inquiry.site);
  if (!integers || integers.size() == 0)
    return false;
  Channels channels = Channels::ofScales(integers);
  auto channel = int64_t(inquiry.channel);
  Tensor floats = floatsOf(inquiry, integers);
  if (explainGuard(inquiry) ||
      (floats && explainFloats(inquiry, rangeIn(floats, channels, channel))))
    return true;
  explainIntegers(inquiry,
                  rangeIn(cast(integers, DType::F32), channels, channel));
  return true;
}

} // namespace irscope::scales
