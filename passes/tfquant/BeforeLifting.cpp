#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/tf/Window.h"
#include "model/dialect/tfgraph/Calls.h"
#include "model/interp/Interpreter.h"
#include "model/kernels/Binary.h"
#include "model/tensor/Range.h"
#include "model/tensor/Strided.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

using kernels::Binary;

constexpr StringLiteral kRestoreConstants = "restore-constants";

Outcome castsFor(Operation *fake, std::optional<float> min,
                 std::optional<float> max, RewriterBase &rewriter) {
  Value input = fake->getOperand(0);
  if (constantAttr(input) || !isF32(input))
    return NoMatch();
  if (!min || !max)
    return refuse(fake, "its range is computed at run time");
  int64_t bits = tf::integerAttr(fake, "num_bits");
  if ((bits != 0 && bits != 8) || tf::integerAttr(fake, "narrow_range"))
    return refuse(fake, "it does not round to 256 levels, as int8 does");
  if (!(*min <= 0 && *max >= 0 && *min < *max && std::isfinite(*max - *min)))
    return refuse(fake, "its range does not hold zero");
  Scale scale = scaleCovering(fake->getContext(), {}, Range{*min, *max}, false);
  auto quantize = QCast::create(rewriter, namedAfter(input, "Quantize"),
                                withElement(input, scale), input);
  quantize->setAttr(kTrained, rewriter.getUnitAttr());
  std::string name = mention(fake);
  rewriter.replaceOpWithNewOp<DCast>(fake, fake->getResult(0).getType(),
                                     quantize);
  return applied(quantize,
                 "Replaced " + name + " with " + scaleText(scale) + ".",
                 "That is the range that training found, " +
                     rangeText({*min, *max}) + ".");
}

/// The weights get their scales later, from their rounded values.
Outcome roundWeights(Operation *fake, RewriterBase &rewriter) {
  std::vector<Tensor> operands;
  for (Value operand : fake->getOperands()) {
    std::optional<Tensor> data = readConstant(operand);
    if (!data)
      return NoMatch();
    operands.push_back(*data);
  }
  auto rounded = evaluate(fake, operands);
  if (!rounded)
    return refuse(fake, llvm::toString(rounded.takeError()));
  std::string name = mention(fake);
  tf::replaceKeepingTypes(
      rewriter, fake->getResult(0),
      createConstant(rewriter, fake->getOperand(0).getLoc(), rounded->front()));
  rewriter.eraseOp(fake);
  return applied(nullptr, "Folded " + name + " into its weights.",
                 "They are now rounded as they were in training.");
}

/// Arithmetic with a constant for each channel, on what a layer gives.
struct ChannelMath {
  Operation *layer;
  /// May be null.
  tf::BiasAddOp biasAdd;
  /// The layer's or the BiasAdd's result.
  Value input;
  Value constant;
  /// The constant as a vector, with a number for each channel.
  Tensor numbers;

  static std::optional<ChannelMath> of(Operation *op, unsigned inputIndex) {
    ChannelMath math{.input = op->getOperand(inputIndex),
                     .constant = op->getOperand(1 - inputIndex)};
    math.biasAdd = math.input.getDefiningOp<tf::BiasAddOp>();
    math.layer =
        (math.biasAdd ? math.biasAdd.getValue() : math.input).getDefiningOp();
    const LayerKind *kind = kindOfLayer(math.layer);
    if (!kind || kind->is("gather") || !isF32(math.input) ||
        tf::isChannelsFirst(math.layer) ||
        (math.biasAdd && tf::isChannelsFirst(math.biasAdd)))
      return std::nullopt;
    ArrayRef<int64_t> shape = shapeOf(math.input);
    std::optional<Tensor> data = readConstant(math.constant);
    if (!data || data->dtype() != DType::F32 || shape.size() < 2 ||
        shape.back() <= 0 || data->rank() > int(shape.size()) ||
        !rangeOf(data->values<float>()).finite ||
        (data->size() != 1 && (data->size() != shape.back() ||
                               data->shape().back() != shape.back())))
      return std::nullopt;
    math.numbers = broadcastTo(data->reshaped({data->size()}), {shape.back()});
    return math;
  }

  static std::optional<ChannelMath> of(Operation *op) {
    std::optional<ChannelMath> math = of(op, 0);
    return math || isa<tf::SubOp>(op) ? math : of(op, 1);
  }

  /// Nothing when it is not a constant with a number for each channel.
  std::optional<Tensor> bias() {
    std::optional<Tensor> data = readConstant(biasAdd.getBias());
    return data && data->dtype() == DType::F32 &&
                   data->shape() == numbers.shape()
               ? data
               : std::nullopt;
  }
};

/// The weights, with each output channel's times its number.
std::optional<Tensor> scaledWeights(Operation *layer, const Tensor &numbers) {
  std::optional<Tensor> weights = readConstant(layer->getOperand(1));
  int64_t channels = numbers.size();
  if (!weights || weights->dtype() != DType::F32 || weights->size() % channels)
    return std::nullopt;
  int64_t each = weights->size() / channels;
  bool channelsLead = tf::integerAttr(layer, "transpose_b");
  return kernels::binary(
             Binary::Mul,
             weights->reshaped(channelsLead ? Shape{channels, each}
                                            : Shape{each, channels}),
             channelsLead ? numbers.reshaped({channels, 1}) : numbers)
      .reshaped(weights->shape());
}

void replaceConstant(RewriterBase &rewriter, Operation *op,
                     const Tensor &data) {
  setConstant(rewriter, op->getOpOperand(1), data, op->getOperand(1).getLoc());
}

Outcome foldScale(Operation *mul, RewriterBase &rewriter) {
  std::optional<ChannelMath> math = ChannelMath::of(mul);
  if (!math || isa<tf::EinsumOp, tf::BatchMatMulV2Op>(math->layer))
    return NoMatch();
  Operation *producer = math->input.getDefiningOp();
  if (auto refusal = refuseIfShared(producer, mul))
    return *refusal;
  std::optional<Tensor> bias;
  if (math->biasAdd) {
    if (auto refusal = refuseIfShared(math->layer, math->biasAdd))
      return *refusal;
    bias = math->bias();
  }
  std::optional<Tensor> weights = scaledWeights(math->layer, math->numbers);
  if (!weights || (math->biasAdd && !bias))
    return refuse(math->layer, "the weights or the bias of " +
                                   mention(math->layer) + " are not constant");
  std::string caption = "Folded " + mention(mul) + "'s scale into " +
                        mention(math->layer) + "'s weights.";
  replaceConstant(rewriter, math->layer, *weights);
  if (bias)
    replaceConstant(rewriter, math->biasAdd,
                    kernels::binary(Binary::Mul, *bias, math->numbers));
  absorbReader(rewriter, producer, mul);
  return applied(math->layer, caption,
                 "Otherwise it would be a float op between integer layers.");
}

Outcome foldShift(Operation *add, RewriterBase &rewriter) {
  std::optional<ChannelMath> math = ChannelMath::of(add);
  if (!math)
    return NoMatch();
  std::optional<Tensor> bias = Tensor::zeros(DType::F32, math->numbers.shape());
  if (math->biasAdd) {
    if (auto refusal = refuseIfShared(math->biasAdd, add))
      return *refusal;
    bias = math->bias();
  }
  if (!bias)
    return refuse(math->biasAdd,
                  "the bias of " + mention(math->layer) + " is not constant");
  Tensor sum = kernels::binary(isa<tf::SubOp>(add) ? Binary::Sub : Binary::Add,
                               *bias, math->numbers);
  std::string name = mention(add), layer = mention(math->layer);
  constexpr StringLiteral kGain =
      "A bias is added to the layer's sums while they are in int32.";
  if (math->biasAdd) {
    replaceConstant(rewriter, math->biasAdd, sum);
    absorbReader(rewriter, math->biasAdd, add);
    return applied(math->biasAdd,
                   "Folded " + name + "'s shift into " + layer + "'s bias.",
                   kGain);
  }
  Value constant = createConstant(rewriter, math->constant.getLoc(), sum);
  Operation *biasAdd = rewriter.replaceOpWithNewOp<tf::BiasAddOp>(
      add, add->getResult(0).getType(), math->input, constant);
  return applied(biasAdd, "Made " + name + "'s shift " + layer + "'s bias.",
                 kGain);
}

/// One step for all, since no graph shows the difference.
LogicalResult restoreAll(ModuleOp module, Recorder &recorder) {
  std::vector<Operation *> constants;
  module.walk([&](Operation *op) {
    if (!isa<arith::ConstantOp, tfl::ConstOp>(op) || op->use_empty())
      return;
    ElementsAttr data = constantAttr(op->getResult(0));
    if (data && isa<TensorType>(data.getType()) &&
        data.getType() == op->getResult(0).getType() && !isVariableTensor(op))
      constants.push_back(op);
  });
  if (!constants.empty())
    recorder.step(kRestoreConstants, module, [&](RewriterBase &rewriter) {
      for (Operation *op : constants) {
        rewriter.setInsertionPoint(op);
        Value value = op->getResult(0);
        rewriter.replaceOpWithNewOp<tf::ConstOp>(op, value.getType(),
                                                 constantAttr(value));
      }
      return applied(nullptr, "Made every constant a tf.Const.",
                     "The values stay the same.");
    });
  return success();
}

} // namespace

Rewrite fakeQuantToCasts() {
  return Rewrite{"fake-quant-to-casts",
                 "Replace an activation's fake quantization with its scale"}
      .on<tf::FakeQuantWithMinMaxArgsOp>([](auto op, RewriterBase &rewriter) {
        return castsFor(op, op.getMin().convertToFloat(),
                        op.getMax().convertToFloat(), rewriter);
      })
      .on<tf::FakeQuantWithMinMaxVarsOp>([](auto op, RewriterBase &rewriter) {
        return castsFor(op, readUniform(op.getMin()), readUniform(op.getMax()),
                        rewriter);
      });
}

Rewrite roundTrainedWeights() {
  return Rewrite{"round-trained-weights", "Apply fake quantization to weights"}
      .on<tf::FakeQuantWithMinMaxArgsOp, tf::FakeQuantWithMinMaxVarsOp,
          tf::FakeQuantWithMinMaxVarsPerChannelOp>(roundWeights);
}

Rewrite foldScaleIntoLayer() {
  return Rewrite{"fold-scale-into-layer",
                 "Fold a Mul by constants into the layer before it"}
      .on<tf::MulOp>(foldScale);
}

Rewrite foldShiftIntoBias() {
  return Rewrite{"fold-shift-into-bias",
                 "Make an Add or Sub of constants the bias of the layer before "
                 "it"}
      .on<tf::AddOp, tf::AddV2Op, tf::SubOp>(foldShift);
}

Phase restoreConstants() {
  return {{{kRestoreConstants.str(), "Replace plain constants with tf.Const"}},
          restoreAll};
}

} // namespace irscope::tfquant
