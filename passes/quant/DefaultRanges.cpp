#include "model/dialect/common/Constants.h"
#include "passes/quant/Biases.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Prepare.h"
#include "passes/rewrite/Recorder.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kDefaultRange = "default-range";
constexpr StringLiteral kDefaultBias = "default-bias";

bool lacksScale(Value value) {
  return isFloatTensor(value) && !value.use_empty() && !scaleWritten(value) &&
         !scaleRead(value);
}

void giveDefaults(Block &block, Recorder &recorder, const Storage &storage,
                  Range range) {
  std::vector<Value> tensors(block.args_begin(), block.args_end());
  for (Operation &op : block)
    if (isConstantOp(&op) || isCastOrRange(&op) || hasIntegerKernel(&op))
      llvm::append_range(tensors, op.getResults());

  Operation *owner = block.getParentOp();
  quant::QuantizedType scale =
      activationScale(owner->getContext(), storage, {range});
  for (Value tensor : tensors)
    if (Operation *producer = tensor.getDefiningOp();
        lacksScale(tensor) && llvm::none_of(tensor.getUses(), isBias))
      recorder.step(kDefaultRange, producer ? producer : owner,
                    [&](RewriterBase &rewriter) {
                      giveScale(rewriter, tensor, scale, /*isVolatile=*/false);
                      return applied(
                          producer, gaveText(tensor, scale),
                          "It had no range, so it gets the default, " +
                              rangeText(range) + ", whatever its values.");
                    });

  for (Operation *op :
       opsWhere(block, [](Operation *op) { return hasIntegerKernel(op); }))
    for (const Bias &bias : biasesOf(op))
      recorder.step(kDefaultBias, op, [&](RewriterBase &rewriter) -> Outcome {
        Value tensor = bias.use->get();
        if (!lacksScale(tensor) || !bias.scale())
          return NoMatch();
        if (constantAttr(tensor))
          return scaleBias(bias, rewriter, /*floatSteps=*/false);
        giveScale(rewriter, tensor, bias.scale(), /*isVolatile=*/false);
        return applied(op, gaveText(tensor, bias.scale()),
                       "A bias has the scale of its layer's products.");
      });
}

std::vector<Phase> phasesFor(const PassOptions &options) {
  Range range{options.get<double>("default-min"),
              options.get<double>("default-max")};
  if (!std::isfinite(range.max - range.min) || range.min >= range.max)
    return {failWith("default-min must be less than default-max, and both "
                     "finite")};
  Storage storage{.isSigned = options.get<bool>("is-signed")};
  return {forEachBlock(
      {{kDefaultRange.str(), "Give a tensor without a scale the default range"},
       {kDefaultBias.str(),
        "Give a bias without a scale that of its products"}},
      [=](Block &block, Recorder &recorder) {
        giveDefaults(block, recorder, storage, range);
      })};
}

} // namespace

PassSpec defaultRanges() {
  return {"tfl-default-quant",
          "Give one made-up range to every tensor that has no scale",
          {{"default-min", -1.0, "The range's lower end"},
           {"default-max", 1.0, "Its upper end"},
           {"is-signed", false, "Use int8, not uint8"}},
          phasesFor};
}

} // namespace irscope
