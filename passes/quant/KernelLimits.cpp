#include "passes/quant/KernelLimits.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

using Objection = std::optional<std::string>;

double largestStep(quant::QuantizedType scale) {
  return std::ranges::max(quantizationOf(scale)->scales);
}

std::string tooNarrow(Operation *op, quant::QuantizedType result) {
  return "its result's range is so narrow (" + scaleText(result) +
         ") that TFLite's " + titleOf(op) + " cannot rescale to it";
}

Objection layerObjection(const Layer &layer, quant::QuantizedType result) {
  quant::QuantizedType input = scaleRead(layer.input->get());
  quant::QuantizedType weights = scaleRead(layer.weights->get());
  if (!input || !weights)
    return "its input or its weights have no scale";
  Quantization numbers = *quantizationOf(weights);
  if (weights.getStorageTypeIntegralWidth() > 8 ||
      (weights.isSigned() != input.isSigned() &&
       weights.getStorageTypeIntegralWidth() == 8))
    return "TFLite cannot multiply " + storageText(input) + " inputs by " +
           storageText(weights) + " weights";
  if (weights.isSigned() && !isa<tfl::FullyConnectedOp>(layer.op) &&
      llvm::any_of(numbers.zeroPoints, [](int64_t zero) { return zero != 0; }))
    return "its weights have a zero point, which TFLite's convolutions ignore";
  if (numbers.scales.size() > 1 && numbers.axis != layer.channelAxis)
    return "its weights' scales do not lie along its output channels";
  if (numbers.scales.size() > 1 && !input.isSigned())
    return "TFLite's uint8 layers cannot have a scale for each channel";

  if (!isAbsent(layer.bias->get())) {
    quant::QuantizedType bias = scaleRead(layer.bias->get());
    if (!bias || bias.getStorageTypeIntegralWidth() != 32)
      return "its bias is not an int32 constant";
  }
  // XNNPACK, the default on CPUs, fails to load such a layer.
  if (largestStep(input) * largestStep(weights) >= 256 * largestStep(result))
    return tooNarrow(layer.op, result);
  return std::nullopt;
}

/// The factor that takes an elementwise kernel's sums to its result's scale,
/// where TFLite needs that to be below 1; else 0.
double resultMultiplier(Operation *op, quant::QuantizedType result) {
  double input = 0;
  for (Value operand : op->getOperands())
    if (quant::QuantizedType scale = scaleRead(operand))
      input = std::max(input, largestStep(scale));
  double inner = 0;
  if (isa<tfl::AddOp, tfl::SubOp>(op))
    inner = std::ldexp(2 * input,
                       result.getStorageTypeIntegralWidth() == 16 ? -15 : -20);
  else if (isa<tfl::SquaredDifferenceOp>(op))
    inner = std::ldexp(4 * input * input, -14);
  else if (isa<tfl::HardSwishOp>(op))
    inner = input / 128;
  return inner / largestStep(result);
}

/// Fixed-point multipliers outside these bounds abort TFLite.
Objection multiplierObjection(Operation *op, quant::QuantizedType input,
                              quant::QuantizedType result) {
  if (resultMultiplier(op, result) >= 1)
    return tooNarrow(op, result);
  if (isa<tfl::SoftmaxOp, tfl::LogSoftmaxOp>(op)) {
    auto beta = op->getAttrOfType<FloatAttr>("beta");
    if (std::ldexp(largestStep(input), 26) *
            (beta ? beta.getValueAsDouble() : 1) <=
        1)
      return "its input's range is so narrow (" + scaleText(input) +
             ") that TFLite's " + titleOf(op) + " cannot work with it";
  }
  return std::nullopt;
}

bool applies(Operation *op, StringRef activation) {
  return op->getAttrOfType<StringAttr>("fused_activation_function") ==
         activation;
}

Objection lstmObjection(Operation *op, quant::QuantizedType result) {
  auto isDiagonal = op->getAttrOfType<BoolAttr>("diagonal_recurrent_tensors");
  if (!applies(op, "TANH") || (isDiagonal && isDiagonal.getValue()))
    return "TFLite's integer LSTM needs tanh, and full recurrent weights";
  if (!isSameScale(scaleRead(op->getOperand(lstm::kOutputState)), result))
    return "its result and its output state must share one scale";
  double cell =
      15 + std::log2(largestStep(scaleRead(op->getOperand(lstm::kCellState))));
  if (cell != std::round(cell) || cell < 0 || cell > 6)
    return "TFLite's integer LSTM needs a cell state whose range is a power of "
           "two from 1 to 64";
  if (llvm::any_of(neededIntermediates(op), [op](StringRef name) {
        return !intermediateScale(op, name);
      }))
    return "its layer normalization needs the ranges of its gates' sums, which "
           "the model does not carry";
  return std::nullopt;
}

Objection recurrentObjection(Operation *op) {
  quant::QuantizedType result = scaleWritten(op->getResult(0));
  if (storageText(result) != "int8")
    return "TFLite's " + titleOf(op) + " only writes int8";
  for (const OperandRule &rule : recipeOf(op))
    if (quant::QuantizedType scale = scaleRead(op->getOperand(rule.operand));
        !isa_and_nonnull<quant::UniformQuantizedType>(scale) ||
        storageText(scale) != "int" + std::to_string(rule.bits))
      return "its " + rule.name + " must be int" + std::to_string(rule.bits) +
             ", with one scale";
  if (isLstm(op))
    return lstmObjection(op, result);
  if (!applies(op, "RELU"))
    return "TFLite's integer SVDF needs a ReLU";
  return std::nullopt;
}

/// A Transpose or a Reshape of weights, which folding will remove.
bool movesWeights(Operation *op) {
  return isa<tfl::TransposeOp, tfl::ReshapeOp>(op) &&
         constantAttr(originOf(op->getOperand(0))) &&
         constantAttr(op->getOperand(1)) &&
         isa_and_nonnull<quant::UniformQuantizedPerAxisType>(
             scaleRead(op->getOperand(0))) &&
         scaleWritten(op->getResult(0)) == movedChannelScales(op);
}

} // namespace

Objection kernelObjection(Operation *op) {
  if (isMarkedQuantizable(op) || movesWeights(op))
    return std::nullopt;
  if (hasRecipe(op))
    return recurrentObjection(op);
  std::optional<Layer> layer = Layer::of(op);
  SmallVector<quant::QuantizedType> activations;
  for (OpOperand &operand : op->getOpOperands())
    if (quant::QuantizedType scale = scaleRead(operand.get());
        scale && (!layer || layer->input == &operand))
      activations.push_back(scale);
  size_t inputs = activations.size();
  for (Value result : floatResults(op))
    if (!result.use_empty())
      activations.push_back(scaleWritten(result));
  if (inputs == 0)
    return "it has no input with a scale";

  quant::QuantizedType first = activations.front(), last = activations.back();
  if (!hasIntegerKernel(op, first))
    return "TFLite has no " + storageText(first) + " kernel for " + titleOf(op);
  bool rescalesAnyway = isa<tfl::ConcatenationOp>(op) && !first.isSigned();
  for (quant::QuantizedType scale : activations) {
    if (storageText(scale) != storageText(first))
      return "it would mix " + storageText(first) + " and " +
             storageText(scale) + " tensors";
    if (!isa<quant::UniformQuantizedType>(scale))
      return "only weights can have a scale for each channel";
    if (!sharesScale(op) && scale.getStorageTypeIntegralWidth() == 16 &&
        quantizationOf(scale)->zeroPoints.front() != 0)
      return "TFLite's int16 kernels need zero points of 0";
    if (sharesScale(op) && !rescalesAnyway && !isSameScale(scale, first))
      return "its tensors must share one scale, but have " + scaleText(first) +
             " and " + scaleText(scale);
  }
  if (inputs == activations.size())
    return std::nullopt;
  if (hasFixedScale(op))
    if (quant::QuantizedType fixed = fixedScale(
            op, first.getStorageTypeIntegralWidth(), first.isSigned());
        !isSameScale(fixed, last))
      return "TFLite's " + titleOf(op) + " only writes " + scaleText(fixed);
  if (layer)
    return layerObjection(*layer, last);
  return multiplierObjection(op, first, last);
}

} // namespace irscope
