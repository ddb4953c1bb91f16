#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/LayerOps.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fold/Fold.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Boundary.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

bool stopsAtZero(quant::QuantizedType scale) {
  return quantizationOf(scale)->zeroPoints.front() <= scale.getStorageTypeMin();
}

/// quantize(op(x)), from one scale to another  ->  op(x) with the other
Outcome absorbRequantize(tfl::QuantizeOp quantize, RewriterBase &rewriter) {
  Value integers = quantize.getInput();
  Operation *op = integers.getDefiningOp();
  quant::QuantizedType from = scaleOf(integers), to = scaleOf(quantize);
  if (!op || !from || !to || !hasIntegerKernel(op))
    return NoMatch();
  if (sharesScale(op) || hasFixedScale(op) || isLstm(op))
    return refuse(op,
                  mention(op) + " is not free to choose its result's scale");
  if (!integers.hasOneUse())
    return refuse(op, mentionTensor(integers) + " is also read with " +
                          scaleText(from));
  if (storageText(from) != storageText(to) || !canRequantize(to))
    return refuse(op, mention(op) + " cannot write " + storageText(to) +
                          " with " + scaleText(to));
  // After training with fake quantization, a range can stand for a ReLU.
  if (stopsAtZero(from) && !stopsAtZero(to) && activationOf(op) == "NONE" &&
      !isa<tfl::ReluOp, tfl::Relu6Op>(op))
    return refuse(op, "the scale of " + mentionTensor(integers) +
                          " cuts off negative values, and the other would not");
  rewriter.modifyOpInPlace(op, [&] { integers.setType(quantize.getType()); });
  rewriter.replaceOp(quantize, integers);
  return applied(op, "Made " + mention(op) + " write " + scaleText(to) + ".",
                 "Its result was only requantized to that, from " +
                     scaleText(from) + ".");
}

/// `harmless` has NAME=true for the custom ops that have no side effect.
Outcome removeIfUnread(Operation *op, RewriterBase &rewriter,
                       StringRef harmless) {
  if (!op->use_empty() ||
      (isa<tfl::CustomTfOp>(op) && !isMarkedQuantizable(op)))
    return NoMatch();
  if (auto custom = dyn_cast<tfl::CustomOp>(op);
      custom && llvm::none_of(llvm::split(harmless, ','), [&](StringRef entry) {
        auto [name, flag] = entry.split('=');
        return name == custom.getCustomCode() &&
               flag.equals_insensitive("true");
      }))
    return NoMatch();
  std::string name = mention(op);
  rewriter.eraseOp(op);
  return applied(
      nullptr, "Removed " + name + ".",
      "Nothing reads its result, and it changes only its own state.");
}

/// dequantize(c {volatile})  ->  its real values
Outcome restoreConstant(tfl::DequantizeOp dequantize, RewriterBase &rewriter) {
  auto stored = dequantize.getInput().getDefiningOp<tfl::QConstOp>();
  if (!stored || !stored->hasAttr(kVolatile) || !isFloatTensor(dequantize))
    return NoMatch();
  std::optional<Tensor> data = readConstant(stored);
  if (!data || readerOfOpenShape(dequantize))
    return NoMatch();
  std::string caption = "Stored " + mentionTensor(stored) + " in float again.";
  rewriter.replaceOp(dequantize,
                     createConstant(rewriter, stored.getLoc(),
                                    realValues(*data), rewriter.getF32Type()));
  return applied(nullptr, caption, "No integer op came to read it.");
}

/// dequantize(quantize(x) {volatile})  ->  x
Outcome removeIfIdle(tfl::DequantizeOp dequantize, RewriterBase &rewriter,
                     bool keepsBoundary) {
  auto quantize = dequantize.getInput().getDefiningOp<tfl::QuantizeOp>();
  if (!quantize || !quantize->hasAttr(kVolatile))
    return NoMatch();
  Value source = quantize.getInput();
  std::string name = mentionTensor(dequantize);
  bool isOutput =
      dequantize->hasOneUse() && isa<func::ReturnOp>(*dequantize->user_begin());
  if (keepsBoundary && (isa<BlockArgument>(source) || isOutput))
    return refuse(dequantize, "its scale is kept, in case the model's inputs "
                              "and outputs are made integers");

  if (scaleOf(source))
    rewriter.modifyOpInPlace(dequantize,
                             [&] { dequantize.getInputMutable().set(source); });
  else if (source.getType() == dequantize.getType())
    rewriter.replaceOp(dequantize, source);
  else
    return NoMatch();
  return applied(nullptr, "Stopped rounding " + name + " for float ops.",
                 "They can read it as it was before the Quantize.");
}

Phase simplify(const std::string &harmless) {
  return {{Rewrite{"absorb-requantize",
                   "Make an op write the scale that its result is converted to"}
               .on<tfl::QuantizeOp>(absorbRequantize),
           Rewrite{"remove-unread-layer",
                   "Remove a recurrent or custom op whose result nothing reads"}
               .on<tfl::LSTMOp, tfl::UnidirectionalSequenceLSTMOp, tfl::SVDFOp,
                   tfl::CustomOp, tfl::CustomTfOp>(
                   [=](Operation *op, RewriterBase &rewriter) {
                     return removeIfUnread(op, rewriter, harmless);
                   })}};
}

Phase removeIdleCasts(bool keepsBoundary) {
  return {{Rewrite{"remove-idle-casts", "Remove casts between two float ops"}
               .on<tfl::DequantizeOp>(
                   [=](tfl::DequantizeOp op, RewriterBase &rewriter) {
                     return removeIfIdle(op, rewriter, keepsBoundary);
                   }),
           Rewrite{"restore-constant",
                   "Store a constant that only float ops read in float"}
               .on<tfl::DequantizeOp>(restoreConstant),
           foldConstants()}};
}

} // namespace

PassSpec postQuantize() {
  return {"tfl-post-quantize",
          "Remove the casts that no integer op needs",
          {{"emit-quant-adaptor-ops", false,
            "Keep the model's inputs and outputs in float"},
           {"enable-no-side-effect", std::string(),
            "NAME=true for each custom op that may go if it is not read"}},
          [](const PassOptions &options) {
            std::string type =
                options.get<bool>("emit-quant-adaptor-ops") ? "float32" : "";
            return std::vector{
                hoistConstants(),
                simplify(options.get<std::string>("enable-no-side-effect")),
                integerBoundary(type, type), removeIdleCasts(true)};
          }};
}

PassSpec removeCasts() {
  return {
      "tfl-post-quantize-remove-qdq",
      "Remove idle casts at the inputs and outputs too",
      {},
      [](const PassOptions &) { return std::vector{removeIdleCasts(false)}; }};
}

} // namespace irscope
