#include "passes/quant/Biases.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Range.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

std::optional<Tensor> floatValues(const Bias &bias) {
  return isFloatTensor(bias.use->get()) ? readConstant(bias.use->get())
                                        : std::nullopt;
}

} // namespace

quant::QuantizedType Bias::scale(bool floatSteps) const {
  std::vector<double> steps{1};
  for (quant::QuantizedType factor : factors) {
    if (!factor)
      return {};
    std::vector<double> own = quantizationOf(factor)->scales;
    if (steps.size() == 1)
      steps.resize(own.size(), double(steps.front()));
    if (own.size() != 1 && own.size() != steps.size())
      return {};
    for (auto [channel, step] : llvm::enumerate(steps))
      step *= own[channel % own.size()];
  }
  for (double &step : steps)
    step *= constantFactor;
  int lastAxis = std::max(int(shapeOf(use->get()).size()) - 1, 0);
  return scaleType(use->getOwner()->getContext(),
                   {.bits = 32, .floatSteps = floatSteps}, steps,
                   std::vector<int64_t>(steps.size()),
                   steps.size() > 1 ? lastAxis : -1);
}

SmallVector<Bias, 1> biasesOf(Operation *op) {
  SmallVector<Bias, 1> biases;
  if (std::optional<Layer> layer = Layer::of(op);
      layer && !isAbsent(layer->bias->get()))
    biases.push_back(
        {layer->bias,
         {scaleRead(layer->input->get()), scaleRead(layer->weights->get())}});
  for (const OperandRule &rule : recipeOf(op)) {
    if (rule.kind != OperandRule::Bias)
      continue;
    Bias bias{&op->getOpOperand(rule.operand), {}, rule.constantFactor};
    for (unsigned factor : rule.factors)
      bias.factors.push_back(scaleRead(op->getOperand(factor)));
    if (!rule.intermediate.empty())
      bias.factors.push_back(intermediateScale(op, rule.intermediate));
    biases.push_back(bias);
  }
  return biases;
}

bool isBias(OpOperand &use) {
  return llvm::is_contained(
      llvm::map_range(biasesOf(use.getOwner()), std::mem_fn(&Bias::use)), &use);
}

std::optional<Outcome> refuseIfTooLarge(const Bias &bias,
                                        quant::QuantizedType scale) {
  Operation *op = bias.use->getOwner();
  std::optional<Tensor> data = floatValues(bias);
  if (!data)
    return std::nullopt;
  std::vector<double> steps = quantizationOf(scale)->scales;
  if (steps.size() > 1 && data->size() < int64_t(steps.size()))
    return refuse(op, "its bias does not have a value for each channel");
  for (auto [index, value] : llvm::enumerate(data->values<float>()))
    if (double step = steps[index % steps.size()];
        !(std::abs(value) / step <= INT32_MAX))
      return refuse(op, "its bias " + numberText(value) +
                            " does not fit in int32 at scale " +
                            numberText(step));
  return std::nullopt;
}

Outcome scaleBias(const Bias &bias, RewriterBase &rewriter, bool floatSteps) {
  Operation *op = bias.use->getOwner();
  quant::QuantizedType scale = bias.scale(floatSteps);
  if (!scale || !floatValues(bias))
    return NoMatch();
  if (std::optional<Outcome> refusal = refuseIfTooLarge(bias, scale))
    return *refusal;
  giveScale(rewriter, *bias.use, scale);
  return applied(
      op, gaveText(bias.use->get(), scale),
      Layer::of(op)
          ? "It is added to the sum of products, in int32, so its scale is the "
            "input's, " +
                numberText(quantizationOf(bias.factors[0])->scales.front()) +
                ", times the weights'."
          : "It is added to a sum of products, in int32, and has their scale.");
}

Outcome guardBias(const Layer &layer, RewriterBase &rewriter) {
  SmallVector<Bias, 1> biases = biasesOf(layer.op);
  quant::QuantizedType old = biases.empty() ? nullptr : biases[0].scale();
  std::optional<Tensor> data = old ? floatValues(biases[0]) : std::nullopt;
  if (!data || !rangeOf(data->values<float>()).finite)
    return NoMatch();
  auto input = dyn_cast<quant::UniformQuantizedType>(biases[0].factors[0]);
  Quantization sums = *quantizationOf(old);
  Quantization weights = *quantizationOf(biases[0].factors[1]);
  if (!input || data->size() < int64_t(sums.scales.size()))
    return NoMatch();

  double worst = 0;
  const std::vector<double> before = sums.scales;
  for (auto [index, value] : llvm::enumerate(data->values<float>())) {
    size_t channel = index % before.size();
    worst = std::max(worst, std::abs(value) / before[channel]);
    if (double needed = std::abs(value) / kLargestBias;
        needed > sums.scales[channel]) {
      sums.scales[channel] = needed;
      weights.scales[channel] = needed / input.getScale();
    }
  }
  if (sums.scales == before)
    return NoMatch();

  Value real = layer.weights->get();
  quant::QuantizedType scale = scaleLike(biases[0].factors[1], weights);
  bool isShared = !real.hasOneUse() || !originOf(real).hasOneUse();
  if (isShared) {
    rewriter.modifyOpInPlace(layer.op,
                             [&] { layer.weights->set(originOf(real)); });
    giveScale(rewriter, *layer.weights, scale);
  } else {
    setScale(rewriter, integersRead(real).getDefiningOp<tfl::QuantizeOp>(),
             scale);
  }
  giveScale(rewriter, *layer.bias, scaleLike(old, sums));
  return applied(layer.op,
                 "Widened " + Twine(isShared ? "a copy of " : "") +
                     mention(layer.op) + "'s weights to " + scaleText(scale) +
                     ", and its bias with them.",
                 "The bias would have been stored as " + numberText(worst) +
                     ", more than half of what int32 holds.");
}

} // namespace irscope
