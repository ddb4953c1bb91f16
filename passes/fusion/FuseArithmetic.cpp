#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "model/tensor/Strided.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/ByConstant.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/fusion/Obstacles.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/QuantizedWeights.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

enum class Side { BeforeLayer, AfterLayer };

/// `values` holds one value for all channels, or one for each.
float ofChannel(const Tensor &values, int64_t channel) {
  return values.values<float>()[values.size() == 1 ? 0 : channel];
}

/// Calls `visit(element, channel)` for each element, with its place on `axis`.
template <class Visit>
void forEachWeight(const Tensor &weights, int axis, Visit visit) {
  int64_t run = elementCount(std::span(weights.shape()).subspan(axis + 1));
  for (int64_t element = 0; element < weights.size();)
    for (int64_t channel = 0; channel < weights.shape()[axis]; ++channel)
      for (int64_t end = element + run; element < end; ++element)
        visit(element, channel);
}

Tensor scaledAlong(const Tensor &weights, int axis, const Tensor &factors) {
  Tensor scaled = Tensor::allocate(DType::F32, weights.shape());
  const float *from = weights.values<float>().data();
  float *to = scaled.mutableValues<float>().data();
  forEachWeight(weights, axis, [&](int64_t element, int64_t channel) {
    to[element] = from[element] * ofChannel(factors, channel);
  });
  return scaled;
}

/// What the layer, without its bias, makes of an input that is all `offsets`.
Tensor responseTo(const Tensor &offsets, const Tensor &weights, int axis) {
  std::vector<double> sums(weights.shape()[axis]);
  forEachWeight(weights, axis, [&](int64_t element, int64_t channel) {
    sums[channel] += double(weights.values<float>()[element]) *
                     ofChannel(offsets, element % weights.shape().back());
  });
  Tensor response = Tensor::allocate(DType::F32, {int64_t(sums.size())});
  llvm::copy(sums, response.mutableValues<float>().begin());
  return response;
}

Tensor shifted(const Tensor &bias, float sign, const Tensor &offsets) {
  Tensor sum = Tensor::allocate(DType::F32, bias.shape());
  for (int64_t channel = 0; channel < bias.size(); ++channel)
    sum.mutableValues<float>()[channel] =
        ofChannel(bias, channel) + sign * ofChannel(offsets, channel);
  return sum;
}

/// A bias as floats. One that repeats a number gets one for each channel.
std::optional<Tensor> readBias(Value bias, int64_t channels, bool keepsShape) {
  std::optional<Tensor> data = readConstant(bias);
  if (!data || channels <= 0)
    return std::nullopt;
  if (data->shape() == Shape{channels} || (keepsShape && data->rank() == 1))
    return realValues(*data);
  if (!numberIn(bias))
    return std::nullopt;
  return broadcastTo(
      Tensor::copyOf(DType::F32, {}, realValues(*data).bytes().data()),
      {channels});
}

/// Changes the layer's weights and bias so that it does the arithmetic too.
/// Gives a refusal, and changes nothing, if they do not allow it.
std::optional<Outcome> takeOver(RewriterBase &rewriter, const Layer &layer,
                                const ByConstant &arithmetic, Side side) {
  bool scales = isa<tfl::MulOp>(arithmetic.op);
  bool readsWeights = scales || side == Side::BeforeLayer;
  bool readsBias = !scales || side == Side::AfterLayer;
  std::optional<QuantizedWeights> quantized =
      readsWeights ? QuantizedWeights::of(layer) : std::nullopt;
  OpOperand &weightsUse = quantized ? quantized->constant() : *layer.weights;
  Value oldWeights = weightsUse.get(), oldBias = layer.bias->get();
  std::string name = mention(layer.op);
  bool isScalar = shapeOf(arithmetic.constant->get()).empty();
  if (readsWeights && (!constantAttr(oldWeights) ||
                       (quantized && side == Side::BeforeLayer && !isScalar)))
    return refuse(layer.op,
                  name +
                      (layer.weights->get().getDefiningOp<tfl::DequantizeOp>()
                           ? "'s weights are already quantized"
                           : "'s weights are not constant"));
  if (readsBias && !isAbsent(oldBias) && !constantAttr(oldBias))
    return refuse(layer.op, name + "'s bias is not a plain constant");
  // A bias alone may also be of half precision.
  Type number = getElementTypeOrSelf(layer.result());
  auto differs = [&](Value value) {
    return getElementTypeOrSelf(value) != number;
  };
  if (!(number.isF32() ||
        (!readsWeights && (number.isF16() || number.isBF16()))) ||
      differs(arithmetic.op->getResult(0)) || differs(arithmetic.input) ||
      differs(arithmetic.constant->get()) ||
      (readsWeights && differs(oldWeights)) ||
      (!isAbsent(oldBias) && differs(oldBias)))
    return refuse(layer.op,
                  name + " does not work in float32, so its weights "
                         "and bias cannot change exactly",
                  false, "Fold it in the float model, before quantizing.");

  std::optional<Tensor> constant = readConstant(arithmetic.constant->get());
  std::optional<Tensor> weights = !readsWeights ? Tensor()
                                  : quantized && !scales
                                      ? quantized->rounded()
                                      : readConstant(oldWeights);
  std::optional<Tensor> bias =
      readsBias && !isAbsent(oldBias)
          ? readBias(oldBias, layer.channels(), scales && isScalar)
          : Tensor();
  if (!constant || !weights || !bias || layer.channels() <= 0)
    return refuse(layer.op, "the values or the shapes of " + name +
                                "'s weights and bias are not available");
  constant = realValues(*constant);
  if (quantized && scales)
    if (auto refusal = quantized->refuseToScale(*constant))
      return refusal;
  int channelAxis = quantized ? quantized->channelAxis : layer.channelAxis;

  Tensor newWeights, newBias;
  if (scales) {
    newWeights = scaledAlong(
        *weights, side == Side::AfterLayer ? channelAxis : weights->rank() - 1,
        *constant);
    if (*bias)
      newBias = scaledAlong(*bias, 0, *constant);
  } else {
    newBias =
        shifted(*bias ? *bias : Tensor::zeros(DType::F32, {layer.channels()}),
                isa<tfl::SubOp>(arithmetic.op) ? -1 : 1,
                side == Side::AfterLayer
                    ? *constant
                    : responseTo(*constant, *weights, layer.channelAxis));
  }
  if (!rangeOf(newWeights.values<float>()).finite ||
      !rangeOf(newBias.values<float>()).finite)
    return refuse(arithmetic.op,
                  name + "'s weights or bias would become infinite or NaN");

  // The converter leaves a tfl constant only in this case.
  bool asTfl = side == Side::BeforeLayer && isScalar;
  if (newWeights)
    setConstant(rewriter, weightsUse, newWeights, oldWeights.getLoc(), asTfl);
  if (newWeights && quantized)
    quantized->rescale(rewriter, *constant);
  if (newBias)
    setConstant(rewriter, *layer.bias, cast(newBias, *dtypeOf(number)),
                (*bias ? oldBias : arithmetic.constant->get()).getLoc(), asTfl);
  return std::nullopt;
}

std::optional<Outcome> refuseIfNegates(const ByConstant &arithmetic) {
  if (!isa<tfl::SubOp>(arithmetic.op) || !arithmetic.constantIsFirst())
    return std::nullopt;
  return refuse(arithmetic.op,
                "it subtracts from the constant, and a bias "
                "cannot change a sign",
                false, "Write it as a multiplication by -1 and an addition.");
}

/// layer(x) + c  ->  layer(x) {bias + c}, and the same for a factor.
Outcome fuseIntoPrevious(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  if (!arithmetic)
    return NoMatch();
  std::optional<Layer> layer = Layer::of(arithmetic->input.getDefiningOp());
  if (!layer)
    return refuseForDistance(*arithmetic);

  std::string name = mention(layer->op);
  bool scales = isa<tfl::MulOp>(op);
  if (!arithmetic->isPerChannel(layer->channels()))
    return refuse(op,
                  "its constant is " +
                      shapeText(shapeOf(arithmetic->constant->get())) +
                      ", not one value for each of " + name + "'s channels",
                  true);
  // Even a result of open rank has an axis of channels.
  bool addsAxes = shapeOf(arithmetic->constant->get()).size() >
                  std::max<size_t>(shapeOf(layer->result()).size(), 1);
  if (addsAxes &&
      (scales || !isa<tfl::FullyConnectedOp>(layer->op) ||
       !hasFixedShape(op->getResult(0)) || !hasFixedShape(layer->result())))
    return refuse(op, "it also changes the shape of " + name + "'s result");
  if (auto refusal = refuseIfNegates(*arithmetic))
    return *refusal;
  if (activationOf(layer->op) != "NONE")
    return refuseForActivation(*arithmetic, layer->op);
  if (auto refusal = refuseIfShared(layer->op, op))
    return *refusal;
  if (auto refusal = takeOver(rewriter, *layer, *arithmetic, Side::AfterLayer))
    return *refusal;

  std::string caption = "Folded " + mention(op) + " into " + name +
                        (scales ? "'s weights." : "'s bias.");
  Shape own = shapeOf(layer->result()), wanted = shapeOf(op->getResult(0));
  absorbReader(rewriter, layer->op, op);
  if (addsAxes) {
    rewriter.modifyOpInPlace(layer->op, [&] {
      layer->result().setType(withShape(layer->result(), own));
    });
    rewriter.setInsertionPointAfter(layer->op);
    Value reshaped =
        makeReshape(rewriter, layer->op->getLoc(), layer->result(), wanted);
    rewriter.replaceAllUsesExcept(layer->result(), reshaped,
                                  reshaped.getDefiningOp());
  }
  return applied(layer->op, caption,
                 scales ? "Scaling each channel's weights and bias scales its "
                          "result: one op fewer."
                        : "The bias now adds the constant too: one op fewer.");
}

/// layer(x + c)  ->  layer(x) {bias + weights × c}, and the same for a factor.
Outcome fuseIntoLayer(const ByConstant &arithmetic, const Layer &layer,
                      RewriterBase &rewriter) {
  Operation *op = arithmetic.op;
  Value result = op->getResult(0);
  bool dense = isa<tfl::FullyConnectedOp>(layer.op);
  ArrayRef<int64_t> weightsShape = shapeOf(layer.weights->get());
  int64_t features = weightsShape.empty() ? 1 : weightsShape.back();
  if (layer.input->get() != result || isa<tfl::TransposeConvOp>(layer.op) ||
      !arithmetic.isPerChannel(features) || !arithmetic.keepsShape())
    return NoMatch();

  std::string name = mention(layer.op);
  bool scales = isa<tfl::MulOp>(op);
  if (auto refusal = refuseIfNegates(arithmetic))
    return *refusal;
  if (StringRef activation = activationOf(op); activation != "NONE")
    return refuse(op,
                  "it applies " + activationTitle(activation) + " before " +
                      name + " reads its result",
                  true);
  if (!scales && isAbsent(layer.bias->get()) &&
      shapeOf(arithmetic.constant->get()).size() == 1)
    return refuse(layer.op, name + " has no bias to take the offsets", false,
                  "Give " + name + " a bias.");
  if (!scales && !dense &&
      layer.op->getAttrOfType<StringAttr>("padding") != "VALID")
    return refuse(layer.op,
                  name + " pads its input with zeros, which a bias would "
                         "offset too",
                  true, "Give " + name + " VALID padding.");
  if (!dense && !arithmetic.isPerChannel(1))
    return refuse(layer.op,
                  "it differs by channel, and the converter folds only a "
                  "single number into a convolution that follows",
                  false,
                  "Work it into " + name + (scales ? "'s weights" : "'s bias") +
                      " in the source model.");
  if (auto refusal = takeOver(rewriter, layer, arithmetic, Side::BeforeLayer))
    return *refusal;

  absorbProducer(rewriter, *layer.input, arithmetic.input);
  return applied(layer.op,
                 "Folded " + mention(op) + " into the " +
                     (scales ? "weights of " : "bias of ") + name +
                     ", which follows it.",
                 scales ? "Scaling an input is the same as scaling the weights "
                          "that read it."
                        : "An offset to the input adds a fixed amount to each "
                          "channel.");
}

Outcome fuseIntoNext(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  if (!arithmetic)
    return NoMatch();
  return tryReaders(op->getResult(0), [&](Operation *reader) {
    std::optional<Layer> layer = Layer::of(reader);
    return layer ? fuseIntoLayer(*arithmetic, *layer, rewriter) : NoMatch();
  });
}

} // namespace

Rewrite fuseAdd() {
  return Rewrite{"fuse-add", "Fold an added constant into the layer's bias"}
      .on<tfl::AddOp, tfl::SubOp>(fuseIntoPrevious);
}

Rewrite fuseMul() {
  return Rewrite{"fuse-mul", "Fold a constant factor into the layer's weights"}
      .on<tfl::MulOp>(fuseIntoPrevious);
}

Rewrite fuseAddIntoNext() {
  return Rewrite{"fuse-add-into-next",
                 "Fold an added constant into the next layer's bias"}
      .on<tfl::AddOp, tfl::SubOp>(fuseIntoNext);
}

Rewrite fuseMulIntoNext() {
  return Rewrite{"fuse-mul-into-next",
                 "Fold a constant factor into the next layer's weights"}
      .on<tfl::MulOp>(fuseIntoNext);
}

} // namespace irscope
