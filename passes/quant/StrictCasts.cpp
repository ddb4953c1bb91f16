#include "model/dialect/common/Names.h"
#include "passes/quant/Biases.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Quantize.h"
#include "passes/quant/Scales.h"

using namespace mlir;

// The converter's passes for a model whose own casts say all that is to be
// quantized. They choose no scale, and only pass on those that are there.
namespace irscope {
namespace {

/// Puts casts after `value`, for one reader or, without `only`, for all.
void passScale(RewriterBase &rewriter, Value value, quant::QuantizedType scale,
               OpOperand *only = nullptr) {
  if (only)
    insertAfterCasts(rewriter, value);
  else
    rewriter.setInsertionPointAfterValue(value);
  tfl::DequantizeOp real =
      createCasts(rewriter, value, scale, /*isVolatile=*/false);
  Operation *quantize = real.getInput().getDefiningOp();
  quantize->setAttr(kPropagated, rewriter.getUnitAttr());
  rewriter.replaceUsesWithIf(value, real, [&](OpOperand &use) {
    return only ? &use == only : use.getOwner() != quantize;
  });
}

/// The model's own scale beats a passed one, and a result's an operand's.
quant::QuantizedType sharedScale(Operation *op) {
  SmallVector<Value> integers;
  for (Value result : floatResults(op))
    if (scaleWritten(result))
      integers.push_back(result.user_begin()->getResult(0));
  for (OpOperand *operand : floatOperands(op))
    if (Value read = integersRead(operand->get()))
      integers.push_back(read);
  for (Value each : integers)
    if (Operation *cast = each.getDefiningOp();
        !cast || !cast->hasAttr(kPropagated))
      return scaleOf(each);
  return integers.empty() ? nullptr : scaleOf(integers.front());
}

Outcome shareScale(Operation *op, RewriterBase &rewriter) {
  if (!sharesScale(op))
    return NoMatch();
  quant::QuantizedType moved = movedChannelScales(op);
  quant::QuantizedType scale = moved ? moved : sharedScale(op);
  if (!scale || (moved && scaleWritten(op->getResult(0))))
    return NoMatch();
  if (!moved && !isa<quant::UniformQuantizedType>(scale))
    return refuse(op, mention(op) + " cannot pass on a scale for each channel");
  std::string why = "TFLite's " + titleOf(op) + " does not rescale.";
  for (OpOperand *operand : floatOperands(op))
    if (!moved && scaleRead(operand->get()) != scale) {
      passScale(rewriter, operand->get(), scale, operand);
      return applied(op, gaveText(operand->get(), scale), why);
    }
  for (Value result : floatResults(op))
    if (!result.use_empty() && scaleWritten(result) != scale) {
      passScale(rewriter, result, scale);
      return applied(op, gaveText(result, scale), why);
    }
  return NoMatch();
}

Outcome passToBias(Operation *op, RewriterBase &rewriter) {
  if (!hasIntegerKernel(op))
    return NoMatch();
  for (const Bias &bias : biasesOf(op)) {
    Value real = bias.use->get();
    quant::QuantizedType scale = bias.scale();
    if (!scale || !isFloatTensor(real) || scaleRead(real) == scale)
      continue;
    if (std::optional<Outcome> refusal = refuseIfTooLarge(bias, scale))
      return *refusal;
    passScale(rewriter, real, scale, bias.use);
    return applied(op, gaveText(bias.use->get(), scale),
                   "A bias has the scale of its layer's products.");
  }
  return NoMatch();
}

} // namespace

std::vector<PassSpec> strictCastPasses() {
  PassSpec fuse = quantizeOps();
  for (OptionSpec &option : fuse.options)
    if (option.name == "qdq-conversion-mode")
      option.defaultValue = std::string("Strict");
  fuse.name = "tfl-fuse-qdq";
  fuse.summary = "Make ops compute in integers where the model's casts say so";
  return {
      {"tfl-propagate-qsv",
       "Pass the model's own scales across ops that do not rescale",
       {},
       [](const PassOptions &) {
         return std::vector<Phase>{
             hoistConstants(),
             {{Rewrite{"pass-on-scale", "Pass a given scale across an op"}
                   .onAnyOp(shareScale)}},
             {{mergeCasts(/*keepsSharedScales=*/true)}}};
       }},
      {"tfl-bias-quantizer",
       "Give each bias the scale of its layer's products",
       {},
       [](const PassOptions &) {
         return std::vector<Phase>{
             hoistConstants(),
             {{Rewrite{"pass-scale-to-bias", "Put casts before a bias"}.onAnyOp(
                 passToBias)}}};
       }},
      fuse};
}

} // namespace irscope
