// The fixes that change how a tensor is stored. They edit the casts that
// tfl-prepare-quantize has placed, and tfl-quantize then follows those.

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"
#include "passes/quant/KernelLimits.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/scales/ScaleGroups.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kKeepFloat = "keep-tensor-float";
constexpr StringLiteral kWiden = "widen-to-int16";
constexpr StringLiteral kUnscale = "drop-tensor-scale";

/// A tensor's scale, with the casts that apply it and the ops that work in it.
struct Scaled {
  explicit Scaled(Value tensor) {
    ScaleGroups groups(
        tensor.getParentRegion()->getParentOfType<func::FuncOp>());
    llvm::SetVector<Operation *> around;
    for (Value member : groups.of(tensor)->tensors) {
      if (auto quantize = member.getDefiningOp<tfl::QuantizeOp>())
        casts.push_back(quantize);
      if (member == originOf(member) && isa<OpResult>(member) &&
          !constantAttr(member))
        around.insert(member.getDefiningOp());
      for (OpOperand *use : realUses(member))
        if (groups.of(use->get()) == groups.of(tensor) &&
            !isa<func::ReturnOp>(use->getOwner()))
          around.insert(use->getOwner());
    }
    ops = around.takeVector();
  }

  /// "conv1, add and 3 more"
  std::string opsText() const {
    constexpr size_t kMostNamed = 4;
    std::vector<std::string> names;
    for (Operation *op : ArrayRef(ops).take_front(kMostNamed))
      names.push_back(mention(op));
    if (ops.size() > kMostNamed)
      names.push_back(std::to_string(ops.size() - kMostNamed) + " more");
    if (names.size() < 2)
      return names.empty() ? "no op" : names[0];
    return llvm::join(ArrayRef(names).drop_back(), ", ") + " and " +
           names.back();
  }

  SmallVector<tfl::QuantizeOp> casts;
  SmallVector<Operation *, 0> ops;
};

/// Several fixes may ask for the same, since tensors share scales.
LogicalResult alreadySo(Value tensor, const Twine &state) {
  emitRemark(tensor.getLoc()) << "nothing to fix: " << mentionTensor(tensor)
                              << " " << state << " already";
  return success();
}

void removeCast(RewriterBase &rewriter, tfl::QuantizeOp quantize) {
  Value source = quantize.getInput();
  for (Operation *reader : readersOf(quantize))
    if (isa<tfl::DequantizeOp>(reader) && isFloatTensor(source))
      rewriter.replaceOp(reader, source);
    else
      rewriter.modifyOpInPlace(
          reader, [&] { reader->replaceUsesOfWith(quantize, source); });
  rewriter.eraseOp(quantize);
}

LogicalResult keepFloat(Value tensor, const PassOptions &, Recorder &recorder) {
  Scaled scaled(tensor);
  if (scaled.casts.empty())
    return alreadySo(tensor, "stays in float");
  recorder.step(kKeepFloat, siteOf(tensor), [&](RewriterBase &rewriter) {
    Outcome outcome =
        applied(siteOf(tensor), "Kept " + mentionTensor(tensor) + " in float.",
                "No op mixes floats and integers, so that leaves " +
                    scaled.opsText() + " in float.");
    for (tfl::QuantizeOp quantize : scaled.casts)
      removeCast(rewriter, quantize);
    return outcome;
  });
  return success();
}

void dropScale(RewriterBase &rewriter, OpOperand &use) {
  if (Value constant = originOf(use.get()); constantAttr(constant))
    rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(constant); });
}

/// Gives scales to those of `op`'s constants that have none.
void scaleConstantsAgain(Operation *op, unsigned bits, Recorder &recorder) {
  scaleConstantsOf(op, recorder, /*infers=*/true,
                   {.activations = {.bits = bits},
                    .postTraining = true,
                    .perChannel = true});
}

std::vector<Rewrite> withConstantRewrites(Rewrite first) {
  std::vector<Rewrite> rewrites = constantRewrites();
  rewrites.insert(rewrites.begin(), std::move(first));
  return rewrites;
}

bool isWide(quant::QuantizedType scale) {
  return scale.getStorageTypeIntegralWidth() == 16;
}

/// The int16 scale that covers what `scale` does.
quant::QuantizedType widened(quant::QuantizedType scale) {
  return activationScale(scale.getContext(), {.bits = 16},
                         {rangeOfScale(scale)});
}

quant::QuantizedType wideScaleFor(tfl::QuantizeOp quantize) {
  Operation *producer = quantize.getInput().getDefiningOp();
  return producer && hasFixedScale(producer)
             ? fixedScale(producer, 16, /*isSigned=*/true)
             : widened(scaleOf(quantize));
}

/// TFLite's Quantize makes int16 of floats, but not of int8.
void readThroughCasts(RewriterBase &rewriter, OpOperand &use,
                      quant::QuantizedType scale) {
  rewriter.setInsertionPoint(use.getOwner());
  Value wide = createCasts(rewriter, use.get(), scale);
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(wide); });
}

void widenCast(RewriterBase &rewriter, tfl::QuantizeOp quantize,
               quant::QuantizedType scale) {
  setScale(rewriter, quantize, scale);
  Value input = quantize.getInput();
  if (!scaleOf(input) || isWide(scaleOf(input)))
    return;
  rewriter.setInsertionPoint(quantize);
  Value real = createDequantize(rewriter, input);
  rewriter.modifyOpInPlace(quantize, [&] { quantize->setOperand(0, real); });
}

/// A kernel's activations all have one width, so the op's other tensors are
/// converted on their way in and out.
void widenAround(RewriterBase &rewriter, Operation *op) {
  std::optional<Layer> layer = Layer::of(op);
  for (OpOperand *use : floatOperands(op)) {
    quant::QuantizedType scale = scaleRead(use->get());
    if (isWide(scale) || (layer && use == layer->weights))
      continue;
    if (constantAttr(originOf(use->get())) && !(layer && use == layer->input))
      dropScale(rewriter, *use);
    else
      readThroughCasts(rewriter, *use, widened(scale));
  }
  for (Value result : floatResults(op)) {
    if (result.use_empty() || isWide(scaleWritten(result)))
      continue;
    auto narrow = cast<tfl::QuantizeOp>(*result.user_begin());
    rewriter.setInsertionPoint(narrow);
    Value wide = createQuantize(rewriter, result, wideScaleFor(narrow));
    rewriter.modifyOpInPlace(narrow, [&] { narrow->setOperand(0, wide); });
  }
}

bool staysFloat(Operation *op) {
  return !hasIntegerKernel(op) || !hasScalesAround(op);
}

LogicalResult widen(Value tensor, const PassOptions &, Recorder &recorder) {
  if (constantAttr(tensor))
    return cannot("widen", tensor,
                  "TFLite has no kernels for 16-bit weights, and other "
                  "constants follow their op's result");
  Scaled scaled(tensor);
  if (scaled.casts.empty())
    return alreadySo(tensor, "stays in float");
  quant::QuantizedType old = scaleOf(scaled.casts[0]);
  if (isWide(old))
    return alreadySo(tensor, "is int16");
  if (!isa<quant::UniformQuantizedType>(old) || storageText(old) != "int8")
    return cannot("widen", tensor,
                  "it is " + storageText(old) + " with " + scaleText(old) +
                      ", and only int8 with one scale can be");
  quant::QuantizedType scale = wideScaleFor(scaled.casts[0]);
  llvm::erase_if(scaled.ops, staysFloat);
  for (Operation *op : scaled.ops)
    if (!hasIntegerKernel(op, scale))
      return cannot("widen", tensor,
                    "TFLite has no int16 kernel for " + titleOf(op) + " (" +
                        mention(op) + "); keep the tensor in float instead");

  if (!recorder.step(kWiden, siteOf(tensor), [&](RewriterBase &rewriter) {
        for (tfl::QuantizeOp quantize : scaled.casts)
          widenCast(rewriter, quantize, scale);
        for (Operation *op : scaled.ops)
          widenAround(rewriter, op);
        return applied(
            siteOf(tensor),
            "Stored " + mentionTensor(tensor) +
                " as int16: " + scaleText(scale) + ".",
            "That makes " + scaled.opsText() +
                " compute in int16, so the other tensors there are converted.");
      }))
    return success();
  for (Operation *op : scaled.ops) {
    scaleConstantsAgain(op, 16, recorder);
    if (recorder.finished() || staysFloat(op))
      continue;
    if (std::optional<std::string> objection = kernelObjection(op))
      return cannot("widen", tensor,
                    mention(op) + " cannot run in int16, since " + *objection);
  }
  return success();
}

/// The layers whose weights `tensor` is, or else whose result.
SmallVector<Layer> layersOf(Value tensor) {
  if (std::optional<Layer> layer = Layer::of(tensor.getDefiningOp()))
    return {*layer};
  SmallVector<Layer> layers;
  for (OpOperand *use : realUses(tensor))
    if (std::optional<Layer> layer = Layer::of(use->getOwner());
        layer && layer->weights == use)
      layers.push_back(*layer);
  return layers;
}

LogicalResult scaleEachChannel(Value tensor, const PassOptions &,
                               Recorder &recorder) {
  constexpr StringLiteral kVerb = "give per-channel scales to";
  SmallVector<Layer> layers = layersOf(tensor);
  if (layers.empty())
    return cannot(kVerb, tensor,
                  "TFLite has them only for the weights of convolutions and "
                  "dense layers");
  for (const Layer &layer : layers) {
    Value weights = layer.weights->get();
    quant::QuantizedType scale = scaleRead(weights);
    if (!constantAttr(originOf(weights)))
      return cannot(kVerb, weights, "the weights are not constant");
    if (staysFloat(layer.op))
      return cannot(kVerb, weights, "the layer stays in float");
    if (!isa<quant::UniformQuantizedType>(scale))
      return cannot(kVerb, weights, "each channel has a scale already");
    if (!scale.isSigned())
      return cannot(kVerb, weights, "TFLite's uint8 kernels take one scale");
    if (recorder.step(kUnscale, layer.op, [&](RewriterBase &rewriter) {
          Outcome outcome = applied(
              layer.op,
              "Dropped the one scale of " + mentionTensor(weights) + ".",
              "Its largest channel set it for all: " + scaleText(scale) + ".");
          dropScale(rewriter, *layer.weights);
          dropScale(rewriter, *layer.bias);
          return outcome;
        }))
      scaleConstantsAgain(
          layer.op, scaleRead(layer.input->get()).getStorageTypeIntegralWidth(),
          recorder);
  }
  return success();
}

} // namespace

PassSpec fixFloat() {
  return fixPass("fix-float", "Keep a tensor in float", {},
                 {{kKeepFloat.str(), "Remove the casts that round a tensor"}},
                 keepFloat);
}

PassSpec fixInt16() {
  return fixPass("fix-int16", "Store a tensor in 16 bits", {},
                 withConstantRewrites(
                     {kWiden.str(), "Give a tensor and its ops int16 scales"}),
                 widen);
}

PassSpec fixPerChannel() {
  return fixPass(
      "fix-per-channel", "Give each channel of a layer's weights its own scale",
      {},
      withConstantRewrites(
          {kUnscale.str(), "Drop the one scale of a layer's weights"}),
      scaleEachChannel);
}

} // namespace irscope
