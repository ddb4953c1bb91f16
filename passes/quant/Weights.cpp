#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/LayerOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Biases.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/quant/Recipes.h"
#include "passes/rewrite/Recorder.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kScaleWeights = "scale-weights";
constexpr StringLiteral kGuardBias = "guard-bias-overflow";
constexpr StringLiteral kScaleBias = "scale-bias";

Outcome scaleWeights(OpOperand &use, RewriterBase &rewriter,
                     const PrepareOptions &options) {
  Operation *op = use.getOwner();
  std::optional<Layer> layer = Layer::of(op);
  bool ofLayer = layer && layer->weights == &use;
  bool multiplies =
      ofLayer || (isa<tfl::PReluOp>(op) && use.getOperandNumber() == 1);
  Storage storage = options.activations;
  if (ofLayer)
    storage.bits = 8;
  storage.narrow = multiplies;
  bool symmetric = storage.isSigned && (multiplies || storage.bits == 16);
  int axis = ofLayer && symmetric && options.perChannel && layer->channels() > 0
                 ? layer->channelAxis
                 : -1;
  return scaleByValues(use, rewriter, storage, symmetric, axis);
}

} // namespace

Outcome scaleByValues(OpOperand &use, RewriterBase &rewriter,
                      const Storage &storage, bool symmetric, int axis) {
  Operation *op = use.getOwner();
  std::optional<Tensor> data = readConstant(use.get());
  if (!data)
    return refuse(op, "the values of its constant are not available");
  std::optional<std::vector<Range>> ranges = rangesAlong(*data, axis);
  if (!ranges)
    return refuse(op, "its constant holds a NaN or an infinity");
  if (llvm::any_of(*ranges, isMaskRange))
    return refuse(op, "its constant holds a stand-in for infinity");
  quant::QuantizedType scale =
      scaleCovering(op->getContext(), storage, *ranges, symmetric, axis);
  giveScale(rewriter, use, scale);
  return applied(
      op, gaveText(use.get(), scale),
      symmetric
          ? llvm::formatv("{0} largest magnitude becomes {1}, and zero "
                          "stays 0.",
                          axis < 0 ? "The" : "Each channel's", storage.max())
                .str()
          : "The values lie within " + rangeText(ranges->front()) + ".");
}

void scaleConstantsOf(Operation *op, Recorder &recorder, bool infers,
                      const PrepareOptions &options) {
  std::optional<Layer> layer = Layer::of(op);
  for (OpOperand *use : floatOperands(op)) {
    if (!infers || hasRecipe(op) || !constantAttr(use->get()) || isBias(*use))
      continue;
    bool chosen = recorder.step(kScaleWeights, op, [&](RewriterBase &rewriter) {
      return scaleWeights(*use, rewriter, options);
    });
    // A scale that the model brought with it is not ours to change.
    if (chosen && layer && layer->weights == use)
      recorder.step(kGuardBias, op, [&](RewriterBase &rewriter) {
        return guardBias(*layer, rewriter);
      });
  }
  for (const Bias &bias : biasesOf(op))
    recorder.step(kScaleBias, op, [&](RewriterBase &rewriter) {
      return scaleBias(bias, rewriter, options.activations.floatSteps);
    });
}

std::vector<Rewrite> constantRewrites() {
  return {
      {kScaleWeights.str(), "Choose scales for weights and other constants"},
      {kGuardBias.str(), "Widen the weights' scale until the bias fits"},
      {kScaleBias.str(), "Give a bias the scale of its layer's products"}};
}

Phase scaleConstants(const PrepareOptions &options) {
  return forEachBlock(constantRewrites(),
                      [options](Block &block, Recorder &recorder) {
                        bool infers = options.infersScales(block);
                        auto takesScales = [](Operation *op) {
                          return isa<func::ReturnOp>(op) ||
                                 (hasIntegerKernel(op) && !sharesScale(op));
                        };
                        for (Operation *op : opsWhere(block, takesScales))
                          scaleConstantsOf(op, recorder, infers, options);
                      });
}

} // namespace irscope
