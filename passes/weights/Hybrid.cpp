#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/LayerOps.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Quantize.h"
#include "passes/quant/Scales.h"
#include "passes/weights/HybridOps.h"
#include "passes/weights/Passes.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

using Strings = std::vector<std::string>;

struct Options {
  bool dynamic, weightOnly, half, checksKernels;
  Strings blockedKinds;
  Blocklists blockedNames;
  /// "true" for a custom op that needs its weights as floats.
  llvm::StringMap<std::string> custom;

  /// Whether the op is one that may have integer weights at all.
  bool covers(Operation *op) const {
    auto own = dyn_cast<tfl::CustomOp>(op);
    return own ? custom.contains(own.getCustomCode())
               : HybridOp::of(op) != nullptr;
  }

  /// Why the op's weights are only stored as integers; empty if they are not.
  StringRef whyWeightOnly(Operation *op) const {
    auto own = dyn_cast<tfl::CustomOp>(op);
    if (llvm::is_contained(blockedKinds, own ? own.getCustomCode()
                                             : op->getName().getStringRef()))
      return "it is on a blocklist";
    if (weightOnly ||
        (own &&
         StringRef(custom.at(own.getCustomCode())).equals_insensitive("true")))
      return "only its weights are to be quantized";
    return own || HybridOp::of(op)->readsIntegers
               ? ""
               : "TFLite has no hybrid kernel for it";
  }
};

/// The Quantize of a float constant behind an operand's Dequantize, or null.
tfl::QuantizeOp quantizeOfConstant(Value operand) {
  auto dequantize = operand.getDefiningOp<tfl::DequantizeOp>();
  auto quantize = dequantize
                      ? dequantize.getInput().getDefiningOp<tfl::QuantizeOp>()
                      : nullptr;
  return quantize && constantAttr(quantize.getInput()) &&
                 quantize.getInput().getType() == operand.getType()
             ? quantize
             : nullptr;
}

/// The operands that are weights, and are there.
SmallVector<OpOperand *> weightsOf(Operation *op) {
  const HybridOp *kind = HybridOp::of(op);
  return llvm::filter_to_vector(floatOperands(op), [&](OpOperand *use) {
    return kind
               ? llvm::is_contained(kind->weights, use->getOperandNumber())
               : integersRead(use->get()) && constantAttr(originOf(use->get()));
  });
}

/// op(x, dequantize(w))  ->  op(x, w)
Outcome makeHybrid(Operation *op, RewriterBase &rewriter,
                   const Options &options) {
  if (!options.covers(op) || floatResults(op).empty())
    return NoMatch();
  SmallVector<OpOperand *> weights = weightsOf(op);
  auto isInteger = [](OpOperand *use) {
    return bool(integersRead(use->get()));
  };
  if (llvm::none_of(weights, isInteger))
    return NoMatch();
  // The converter does it to these two in every mode.
  bool isAlways = isa<tfl::TransposeConvOp, tfl::EmbeddingLookupOp>(op);
  if (!options.dynamic || options.half) {
    tfl::QuantizeOp quantize = quantizeOfConstant(weights.front()->get());
    if (!isAlways || (quantize && quantize->hasAttr(kVolatile)))
      return NoMatch();
  }

  auto stays = [&](const Twine &why) {
    return refuse(op, why + ", so it reads its weights as floats");
  };
  if (options.blockedNames.has(op))
    return stays("it is on a blocklist");
  if (StringRef why = options.whyWeightOnly(op);
      !why.empty() && (!isAlways || options.checksKernels))
    return stays(why);
  if (!llvm::all_of(weights, isInteger))
    return stays("only some of its weights are integers");
  if (options.checksKernels && HybridOp::of(op))
    for (OpOperand *use : weights)
      if (std::optional<std::string> objection = hybridObjection(*use))
        return stays(*objection);

  std::string storage = storageText(scaleRead(weights.front()->get()));
  rewriter.modifyOpInPlace(op, [&] {
    for (OpOperand *use : weights)
      use->set(integersRead(use->get()));
  });
  return applied(
      op, "Made " + mention(op) + " read its weights as " + storage + ".",
      isa<tfl::EmbeddingLookupOp, tfl::CustomOp>(op)
          ? "Its result is still float."
          : "It quantizes its input each time that it runs, "
            "multiplies in integers, and writes floats.");
}

/// op(dequantize(quantize(c)))  ->  op(c), unless c is its weights
Outcome keepFloat(Operation *op, RewriterBase &rewriter,
                  const Options &options) {
  if (isa<tfl::QuantizeOp>(op))
    return NoMatch();
  SmallVector<OpOperand *> weights;
  if (options.covers(op) && !options.blockedNames.has(op))
    weights = weightsOf(op);
  for (OpOperand *use : floatOperands(op))
    if (tfl::QuantizeOp quantize = quantizeOfConstant(use->get());
        quantize && !llvm::is_contained(weights, use)) {
      rewriter.modifyOpInPlace(op, [&] { use->set(quantize.getInput()); });
      return applied(op, "Kept a constant of " + mention(op) + " in float.",
                     "Only the weights of ops that are not on a blocklist are "
                     "stored as integers.");
    }
  return NoMatch();
}

std::vector<Phase> phasesFor(const PassOptions &given) {
  auto custom =
      customOpSettings(given.get<std::string>("enable-custom-op-weight-only"));
  if (!custom)
    return {failWith("enable-custom-op-weight-only wants true or false by op, "
                     "as in A=true,B=false")};
  const auto &mode = given.get<std::string>("qdq-conversion-mode");
  if (mode == "Static" || mode == "Strict")
    return {};
  Blocklists blocked(given);
  Strings kinds = std::exchange(blocked.kinds, {});
  Options options{given.get<bool>("enable-dynamic-range-quantization") ||
                      mode == "Dynamic",
                  given.get<bool>("enable-weight-only-quantization"),
                  given.get<bool>("enable-float16-quantization"),
                  given.get<bool>("check-hybrid-kernels"),
                  kinds,
                  blocked,
                  *custom};
  return {
      {{Rewrite{"make-hybrid", "Let a float op read integer weights"}.onAnyOp(
            [options](Operation *op, RewriterBase &rewriter) {
              return makeHybrid(op, rewriter, options);
            }),
        Rewrite{"keep-other-constants-float",
                "Round only weights, when activations stay float"}
            .onAnyOp([options](Operation *op, RewriterBase &rewriter) {
              return options.dynamic ? keepFloat(op, rewriter, options)
                                     : NoMatch();
            })}}};
}

/// op(x, w)  ->  op(x, dequantize(w)), and likewise for its results
Outcome decompose(Operation *op, RewriterBase &rewriter) {
  auto hasScale = [](Value value) { return bool(scaleOf(value)); };
  auto values = llvm::to_vector(op->getOperands());
  llvm::append_range(values, op->getResults());
  if (llvm::none_of(values, hasScale) || llvm::none_of(values, [](Value value) {
        return isa<FloatType>(getElementTypeOrSelf(value));
      }))
    return NoMatch();

  for (OpOperand &use : op->getOpOperands())
    if (hasScale(use.get())) {
      Value real = createDequantize(rewriter, use.get());
      rewriter.modifyOpInPlace(op, [&] { use.set(real); });
    }
  rewriter.setInsertionPointAfter(op);
  for (Value result : op->getResults())
    if (quant::QuantizedType scale = scaleOf(result)) {
      rewriter.modifyOpInPlace(op, [&] {
        result.setType(llvm::cast<TensorType>(result.getType())
                           .cloneWith({}, rewriter.getF32Type()));
      });
      tfl::QuantizeOp quantize = createQuantize(rewriter, result, scale);
      rewriter.replaceAllUsesExcept(result, quantize, quantize);
    }
  return applied(op, "Made " + mention(op) + " compute in float alone.",
                 "Casts around it take the place of its mix of integers and "
                 "floats.");
}

} // namespace

PassSpec quantizeWithHybrids() {
  PassSpec pass = quantizeOps(phasesFor);
  pass.options.push_back(
      {"check-hybrid-kernels", false,
       "Unlike the converter, make no op hybrid that TFLite would then run "
       "wrongly"});
  return pass;
}

PassSpec decomposeHybrids() {
  return {"tfl-decompose-hybrid-quantization",
          "Turn ops that mix integers and floats into casts and float ops",
          {},
          [](const PassOptions &) {
            return std::vector<Phase>{
                {{Rewrite{"decompose-hybrid",
                          "Dequantize a float op's integer operands"}
                      .on<tfl::Conv2DOp, tfl::Conv3DOp, tfl::DepthwiseConv2DOp,
                          tfl::FullyConnectedOp, tfl::TransposeConvOp>(
                          decompose)}}};
          }};
}

} // namespace irscope
