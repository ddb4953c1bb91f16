#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "passes/explain/Finding.h"
#include "passes/explain/Grid.h"
#include "passes/explain/WeightFigures.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace mlir;

namespace irscope::explanation {
namespace {

/// A channel of one weight or two says little about its fellows.
constexpr int64_t kFewestWeights = 4;

/// "channel 3", "channels 3, 5, 8, 9 and 12 more"
std::string channelsText(ArrayRef<size_t> channels) {
  constexpr size_t kMostNamed = 4;
  std::string text = channels.size() == 1 ? "channel " : "channels ";
  text += llvm::join(
      llvm::map_range(channels.take_front(kMostNamed),
                      [](size_t channel) { return std::to_string(channel); }),
      ", ");
  if (channels.size() > kMostNamed)
    text += " and " + std::to_string(channels.size() - kMostNamed) + " more";
  return text;
}

std::string integersText(double peak) {
  return peak == 0
             ? "nothing but zeros"
             : llvm::formatv("only the integers -{0} to {0}", int(peak)).str();
}

/// One output channel sets the scale of all.
std::optional<Finding> starvedOutputs(const Layer &layer,
                                      const LayerFigures &figures) {
  constexpr double kLeastPeak = 5;
  constexpr size_t kLoneShare = 8;
  size_t count = figures.channels.size();
  std::vector<double> living;
  for (const ChannelFigures &channel : figures.channels)
    if (channel.peak)
      living.push_back(channel.peak);
  // Zeros are pruned or dead channels, unless next to nothing else is left.
  double peak = living.size() <= 2 && living.size() * kLoneShare <= count
                    ? 0
                    : medianOf(living);
  auto widest =
      std::ranges::max_element(figures.channels, {}, &ChannelFigures::peak);
  if (!figures.isPerTensor || peak >= kLeastPeak ||
      widest->peak < figures.limit / 2 ||
      figures.count < kFewestWeights * int64_t(count))
    return std::nullopt;
  auto channel = widest - figures.channels.begin();
  return Finding{
      .harm = Harm::Fault,
      .message = llvm::formatv(
          "{0}'s weights have one scale, {1}, for all channels. Channel {2} "
          "reaches {3} and sets it, which leaves the typical one of the other "
          "{4} {5}.",
          mention(layer.op), numberText(widest->scale), channel,
          numberText(widest->scale * widest->peak), count - 1,
          integersText(peak)),
      .fix = llvm::formatv(
          "Give each channel a scale of its own. If the target cannot take "
          "that, "
          "scale channel {0}'s weights down, and those that read it up.",
          channel),
      .weight = -peak};
}

/// The weights for one input channel set the scale of every output channel.
std::optional<Finding> starvedInputs(const Layer &layer,
                                     const LayerFigures &figures) {
  // Trained models that work well come as low as 2.7.
  constexpr double kLeastMean = 4, kLeastHarmlessMean = 1;
  const std::vector<double> &means = figures.inputMeans;
  if (means.empty() || figures.count < kFewestWeights * int64_t(means.size()))
    return std::nullopt;
  auto widest = llvm::max_element(means);
  double mean = medianOf(means);
  // In a sparse matrix, the widest is far from filling the storage.
  if (mean >= kLeastMean || *widest < double(figures.limit) / 2)
    return std::nullopt;
  return Finding{
      .harm = mean < kLeastHarmlessMean ? Harm::Fault : Harm::Harmless,

      .message = llvm::formatv(
          "{0}'s weights for input channel {1} are so large that they set the "
          "scale. Those for a typical input channel average {2} of the {3} "
          "steps.",
          mention(layer.op), widest - means.begin(), roundText(mean),
          figures.limit),
      .fix = llvm::formatv("Scale input channel {0} up where it is made, and "
                           "these weights down by as much.",
                           widest - means.begin()),
      .weight = -mean,
      .likeness = "inputs"};
}

/// Says whether it found any.
bool findFewLevels(const Layer &layer, const LayerFigures &figures,
                   Findings &found) {
  // Storage under 8 bits has few levels on purpose.
  if (figures.limit < 63)
    return false;
  for (auto test : {starvedOutputs, starvedInputs})
    if (std::optional<Finding> finding = test(layer, figures)) {
      finding->kind = Kind::FewLevels;
      finding->op = layer.op;
      finding->remedy = Remedy::KeepsFunction;
      found.push_back(std::move(*finding));
      return true;
    }
  return false;
}

/// The least and the most that a channel's integer sum can be, without bias.
std::pair<double, double> extremeSums(const ChannelFigures &channel,
                                      const Grid &input) {
  auto sum = [&](int64_t forPositive, int64_t forNegative) {
    return double(channel.positive) * double(forPositive) +
           double(channel.negative) * double(forNegative);
  };
  return {sum(input.lowest, input.highest), sum(input.highest, input.lowest)};
}

/// A bias at the end of int32 was cut off there. Below a ReLU that loses
/// nothing.
bool isCutOff(int32_t bias, Operation *layer) {
  return bias == INT32_MAX || (bias <= -INT32_MAX && !clampsAtZero(layer));
}

bool canWrap(int32_t bias, const ChannelFigures &channel, const Grid &input,
             const Grid &output) {
  // A sum that wraps is off by 2^32, which may still be less than a step.
  if (std::ldexp(input.step * channel.scale, 32) < output.step)
    return false;
  auto [least, most] = extremeSums(channel, input);
  // Where the bias is small, only an input made to match each weight's sign
  // would reach the extremes of a long sum.
  if (constexpr int32_t kSmall = 1 << 27; -kSmall < bias && bias < kSmall) {
    constexpr double kDeviations = 8;
    double likely = (double(std::abs(channel.positive + channel.negative)) +
                     kDeviations * channel.norm / channel.scale) *
                    input.peak() / input.step;
    least = std::max(least, -likely);
    most = std::min(most, likely);
  }
  return bias + least < INT32_MIN || bias + most > INT32_MAX;
}

void findOverflow(const Layer &layer, const LayerFigures &figures,
                  Findings &found) {
  std::optional<Grid> input = Grid::read(layer.input->get()),
                      output = Grid::written(layer.op);
  std::optional<Tensor> bias = readConstant(layer.bias->get());
  if (!input || !output || !bias || bias->dtype() != DType::I32 ||
      size_t(bias->size()) != figures.channels.size())
    return;
  std::vector<size_t> overflowing;
  for (auto [index, channel] : llvm::enumerate(figures.channels))
    if (int32_t own = bias->values<int32_t>()[index];
        isCutOff(own, layer.op) || canWrap(own, channel, *input, *output))
      overflowing.push_back(index);
  if (overflowing.empty())
    return;
  int32_t first = bias->values<int32_t>()[overflowing.front()];
  found.push_back(
      {.kind = Kind::BiasOverflow,
       .harm = Harm::Fault,
       .op = layer.op,
       .message =
           llvm::formatv(isCutOff(first, layer.op)
                             ? "{0}'s bias does not fit in int32, in {1}: it "
                               "was cut off at {2}, so the results are wrong."
                             : "{0}'s sums can overflow in {1}: the bias, {2}, "
                               "and the products of "
                               "weights and inputs together leave the range of "
                               "int32, and the "
                               "result then changes its sign.",
                         mention(layer.op), channelsText(overflowing), first),
       .fix = "Give these weights a larger scale, which makes the integers of "
              "the bias smaller.",
       .remedy = Remedy::KeepsFunction,
       .weight = double(overflowing.size())});
}

/// TFLite adds the bias's integers as they are, whatever scale they declare.
void findBiasScale(const Layer &layer, const LayerFigures &figures,
                   Findings &found) {
  std::optional<Grid> input = Grid::read(layer.input->get()),
                      output = Grid::written(layer.op);
  std::optional<Tensor> bias = readConstant(layer.bias->get());
  if (!input || !output || !scaleOf(layer.result()) || !bias ||
      !bias->quantization() || size_t(bias->size()) != figures.channels.size())
    return;
  std::vector<int64_t> integers = toIntegers(*bias);
  std::vector<float> meant = realBias(layer, integers.size());
  std::vector<size_t> wrong;
  for (auto [index, channel] : llvm::enumerate(figures.channels))
    if (double error =
            std::abs(double(integers[index]) * input->step * channel.scale -
                     meant[index]);
        error > output->byteStep() && error > 0.01 * std::abs(meant[index]))
      wrong.push_back(index);
  if (!wrong.empty())
    found.push_back(
        {.kind = Kind::BiasScale,
         .harm = Harm::Fault,
         .op = layer.op,
         .message = llvm::formatv(
             "The scale of {0}'s bias is not that of its input times that of "
             "its "
             "weights, in {1}. TFLite rejects the layer, or adds a wrong bias.",
             mention(layer.op), channelsText(wrong)),
         .fix = "Quantize the bias again, with that product as its scale.",
         .remedy = Remedy::KeepsFunction,
         .weight = double(wrong.size())});
}

std::vector<size_t> deadChannels(const Layer &layer,
                                 const LayerFigures &figures) {
  std::optional<Grid> input = Grid::read(layer.input->get());
  std::vector<float> bias = realBias(layer, figures.channels.size());
  bool isBounded = input && clampsAtZero(layer.op);
  std::vector<size_t> dead;
  for (auto [index, channel] : llvm::enumerate(figures.channels))
    if (channel.peak == 0 ||
        (isBounded && bias[index] + extremeSums(channel, *input).second *
                                        input->step * channel.scale <=
                          0))
      dead.push_back(index);
  return dead;
}

std::vector<size_t> zeroChannels(const Tensor &weights, int axis) {
  int64_t channels = weights.shape()[axis];
  int64_t run = elementCount(std::span(weights.shape()).subspan(axis + 1));
  std::vector<bool> lives(channels);
  for (int64_t start = 0; start < weights.size(); start += run)
    if (int64_t channel = start / run % channels; !lives[channel])
      lives[channel] = llvm::any_of(weights.values<float>().subspan(start, run),
                                    std::identity());
  std::vector<size_t> dead;
  for (size_t channel = 0; channel < lives.size(); ++channel)
    if (!lives[channel])
      dead.push_back(channel);
  return dead;
}

void reportDead(const Layer &layer, ArrayRef<size_t> dead, Findings &found) {
  if (dead.empty())
    return;
  found.push_back(
      {.kind = Kind::DeadChannel,
       .harm = Harm::Harmless,
       .op = layer.op,
       .message = llvm::formatv("{0} gives the same value for every input in "
                                "{1} of its {2} channels "
                                "({3}).",
                                mention(layer.op), dead.size(),
                                layer.channels(), channelsText(dead)),
       .fix = "Pruning them would make the model smaller.",
       .weight = double(dead.size())});
}

/// Float weights and biases. `seen` keeps shared ones from being read again.
void findInFloats(const Layer &layer, DenseSet<Attribute> &seen,
                  Findings &found) {
  for (OpOperand *use : {layer.weights, layer.bias}) {
    Value constant = originOf(use->get());
    if (!constantAttr(constant) || !seen.insert(constantAttr(constant)).second)
      continue;
    std::optional<Tensor> data = readConstant(constant);
    if (!data || !isFloat(data->dtype()) || data->size() == 0)
      continue;
    if (data->dtype() != DType::F32)
      data = realValues(*data);
    if (!rangeOf(data->values<float>()).finite)
      found.push_back(
          {.kind = Kind::NotFinite,
           .harm = Harm::Fault,
           .op = layer.op,
           .message = "There is a NaN or an infinity in " + mention(layer.op) +
                      (use == layer.bias ? "'s bias" : "'s weights") +
                      ", which spreads to its results."});
    else if (use == layer.weights && layer.channelAxis < data->rank())
      reportDead(layer, zeroChannels(*data, layer.channelAxis), found);
  }
}

} // namespace

void findInWeights(func::FuncOp function, WeightFigures &weights,
                   Findings &found) {
  DenseSet<Attribute> seen;
  function.walk([&](Operation *op) {
    std::optional<Layer> layer = Layer::of(op);
    if (!layer)
      return;
    const LayerFigures *figures = weights.of(*layer);
    if (!figures)
      return findInFloats(*layer, seen, found);
    findOverflow(*layer, *figures, found);
    findBiasScale(*layer, *figures, found);
    if (!findFewLevels(*layer, *figures, found))
      reportDead(*layer, deadChannels(*layer, *figures), found);
  });
}

} // namespace irscope::explanation
