#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/lower/States.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Phases.h"
#include "passes/quant/Scales.h"
#include "passes/rewrite/Recorder.h"
#include "passes/weights/HybridOps.h"
#include "passes/weights/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kScaleWeights = "scale-weights-alone";
constexpr StringLiteral kHalveConstant = "store-as-float16";
constexpr StringLiteral kAsymmetric = "asymmetric_quantize_inputs";

struct Options {
  bool perChannel, perChannelDense, half, keepsExtremes;
  int64_t fewest;
  /// The operands of custom ops that are weights.
  llvm::StringMap<std::vector<unsigned>> custom;

  bool isWeights(OpOperand &use) const {
    Operation *op = use.getOwner();
    if (half)
      return !op->hasTrait<OpTrait::IsTerminator>() &&
             !isa<tfl::QuantizeOp, func::CallOp>(op) && !lower::isState(use);
    if (auto own = dyn_cast<tfl::CustomOp>(op))
      return llvm::is_contained(custom.lookup(own.getCustomCode()),
                                use.getOperandNumber());
    const HybridOp *kind = HybridOp::of(op);
    return kind && llvm::is_contained(kind->weights, use.getOperandNumber());
  }

  int axisOf(OpOperand &use) const {
    Operation *op = use.getOwner();
    const HybridOp *kind = HybridOp::of(op);
    bool wanted = !half && perChannel &&
                  (perChannelDense || !isa<tfl::FullyConnectedOp>(op));
    return wanted && kind && kind->channelAxis < int(shapeOf(use.get()).size())
               ? kind->channelAxis
               : -1;
  }
};

/// The uses of one constant that can share its new form.
struct Weights {
  Value constant;
  int axis;
  SmallVector<OpOperand *> uses;

  Operation *reader() const { return uses.front()->getOwner(); }
  /// Right after the constant, or inside the region that reads it.
  void placeCasts(RewriterBase &rewriter) const {
    if (constant.getDefiningOp()->getBlock() == reader()->getBlock())
      rewriter.setInsertionPointAfterValue(constant);
    else
      rewriter.setInsertionPoint(reader());
  }
  void replaceWith(RewriterBase &rewriter, Value value) const {
    for (OpOperand *use : uses)
      rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(value); });
  }
};

/// In the order of their first readers.
std::vector<Weights> weightsIn(func::FuncOp function, const Options &options) {
  llvm::MapVector<Operation *, SmallVector<Weights, 1>> byConstant;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (OpOperand *use : floatOperands(op)) {
      Value value = use->get();
      Operation *constant = value.getDefiningOp();
      if (!constantAttr(value) || isVariableTensor(constant) ||
          isa<tfl::SparseConstOp>(constant) || !options.isWeights(*use))
        continue;
      int axis = options.axisOf(*use);
      SmallVector<Weights, 1> &forms = byConstant[constant];
      Weights *form = llvm::find_if(forms, [&](const Weights &each) {
        return each.axis == axis && each.reader()->getBlock() == op->getBlock();
      });
      if (form == forms.end())
        form = &forms.emplace_back(value, axis);
      form->uses.push_back(use);
    }
  });
  std::vector<Weights> all;
  for (auto &[constant, forms] : byConstant)
    llvm::append_range(all, llvm::reverse(forms));
  return all;
}

/// The size of the smallest of an LSTM's weights, which its kernel takes all as
/// integers or all as floats; else that of the weights themselves.
int64_t decidingSize(OpOperand &use) {
  Operation *op = use.getOwner();
  int64_t size = constantAttr(use.get()).getNumElements();
  if (isa<tfl::UnidirectionalSequenceLSTMOp>(op))
    for (unsigned index : HybridOp::of(op)->weights)
      if (ElementsAttr other = constantAttr(op->getOperand(index)))
        size = std::min(size, other.getNumElements());
  return size;
}

Outcome scaleWeights(const Weights &weights, RewriterBase &rewriter) {
  std::optional<Tensor> data = readConstant(weights.constant);
  if (!data || data->size() == 0)
    return refuse(weights.reader(), "its weights' values are not available");
  std::optional<std::vector<Range>> ranges = rangesAlong(*data, weights.axis);
  if (!ranges)
    return refuse(weights.reader(), "its weights hold a NaN or an infinity");
  quant::QuantizedType scale =
      scaleCovering(rewriter.getContext(), {.narrow = true}, *ranges,
                    /*symmetric=*/true, weights.axis);
  weights.placeCasts(rewriter);
  tfl::DequantizeOp casts =
      createCasts(rewriter, weights.constant, scale, /*isVolatile=*/false);
  weights.replaceWith(rewriter, casts);
  for (OpOperand *use : weights.uses)
    if (const HybridOp *kind = HybridOp::of(use->getOwner());
        kind && kind->needsAsymmetricFlag)
      rewriter.modifyOpInPlace(use->getOwner(), [&] {
        use->getOwner()->setAttr(kAsymmetric, rewriter.getBoolAttr(true));
      });
  return applied(weights.reader(),
                 "Gave " + mentionTensor(casts) + " " + scaleText(scale) + ".",
                 Twine(weights.axis < 0 ? "The" : "Each channel's") +
                     " largest magnitude becomes 127, and zero stays 0.");
}

void scaleLargeWeights(Weights weights, int64_t fewest, Recorder &recorder) {
  llvm::erase_if(weights.uses, [&](OpOperand *use) {
    int64_t size = decidingSize(*use);
    if (size < fewest)
      recorder.step(kScaleWeights, use->getOwner(), [&](RewriterBase &) {
        return refuse(use->getOwner(),
                      "it has weights of only " + Twine(size) +
                          " values, and min-elements-for-weights is " +
                          Twine(fewest));
      });
    return size < fewest;
  });
  if (!weights.uses.empty())
    recorder.step(kScaleWeights, weights.reader(),
                  std::bind_front(scaleWeights, weights));
}

/// c  ->  dequantize(c in float16)
Outcome halveConstant(const Weights &weights, bool keepsExtremes,
                      RewriterBase &rewriter) {
  constexpr float kLargest = 65504, kLargestLost = 0x1p-25;
  // Below this, float16 has fewer than 8 significant bits.
  constexpr float kLeastFine = 0x1p-17;
  std::optional<Tensor> data = readConstant(weights.constant);
  if (!data)
    return refuse(weights.reader(), "its constant's values are not available");
  std::vector<float> values;
  size_t clamped = 0;
  float magnitude = 0;
  for (float value : data->values<float>()) {
    values.push_back(std::clamp(value, -kLargest, kLargest));
    clamped += std::abs(value) > kLargest;
    magnitude = std::max(magnitude, std::abs(value));
  }
  // Such a constant is most often what keeps a divisor from zero.
  if (magnitude > 0 && magnitude <= kLargestLost)
    return refuse(weights.reader(), "all of its constant, at most " +
                                        numberText(magnitude) +
                                        ", would be zero in float16");
  if (keepsExtremes && (clamped || (magnitude > 0 && magnitude < kLeastFine)))
    return refuse(weights.reader(),
                  "its constant reaches " + numberText(magnitude) +
                      (clamped ? ", and float16 ends at 65504"
                               : " at most, where float16 is too coarse"));
  weights.placeCasts(rewriter);
  Location loc = weights.constant.getLoc();
  Value half = createConstant(
      rewriter, loc,
      cast(Tensor::copyOf(DType::F32, data->shape(), values.data()),
           DType::F16));
  std::string name = tensorName(weights.constant);
  Value widened = tfl::DequantizeOp::create(
      rewriter,
      name.empty() ? loc
                   : locationOfNames(loc.getContext(), {name + "/Dequantize"}),
      weights.constant.getType(), half);
  weights.replaceWith(rewriter, widened);
  return applied(
      weights.reader(), "Stored " + mentionTensor(widened) + " as float16.",
      clamped ? std::to_string(clamped) +
                    " of its values lay beyond ±65504, and were clamped."
              : "A Dequantize widens it again, for the float op.");
}

Rewrite forgetRange() {
  return Rewrite{"forget-range", "Remove an activation's measured range"}
      .on<quantfork::StatisticsOp>(
          [](quantfork::StatisticsOp stats, RewriterBase &rewriter) {
            std::string name = mentionTensor(stats);
            rewriter.replaceOp(stats, stats.getArg());
            return applied(nullptr, "Removed the range of " + name + ".",
                           "Only weights are being quantized.");
          });
}

/// The converter's driver hoists constants once more, unless each op that it
/// treated also got the flag for asymmetric inputs.
Phase hoistAgain() {
  Phase phase = hoistConstants();
  phase.run = [hoist = phase.run](ModuleOp module, Recorder &recorder) {
    bool isDue = false;
    module.walk([&](tfl::DequantizeOp dequantize) {
      for (Operation *reader : dequantize->getUsers())
        isDue |= !reader->hasAttr(kAsymmetric);
    });
    return isDue ? hoist(module, recorder) : success();
  };
  return phase;
}

std::vector<Phase> phasesFor(const PassOptions &given) {
  Options options{
      given.get<bool>("enable-dynamic-range-per-channel-quantization"),
      given.get<bool>(
          "enable-dynamic-range-per-channel-quantization-for-dense-layers"),
      given.get<bool>("enable-float16-quantization"),
      given.get<bool>("keep-extreme-constants"),
      given.get<int64_t>("min-elements-for-weights")};
  Phase wrongCustom = failWith(
      "enable-custom-op-quantization wants operands by op, as in A=1-3,B=2");
  auto custom =
      customOpSettings(given.get<std::string>("enable-custom-op-quantization"));
  if (!custom)
    return {wrongCustom};
  for (const auto &[code, indices] : *custom)
    for (StringRef index : llvm::split(indices, '-'))
      if (index.getAsInteger(10, options.custom[code].emplace_back()))
        return {wrongCustom};

  return {{{forgetRange()}},
          hoistConstants(/*asArith=*/true, /*mergesStates=*/true),
          forEachFunction(
              {{kScaleWeights.str(), "Choose int8 scales for large weights"},
               {kHalveConstant.str(), "Store a constant as float16"}},
              [options](func::FuncOp function, Recorder &recorder) {
                for (const Weights &weights : weightsIn(function, options))
                  if (options.half)
                    recorder.step(kHalveConstant, weights.reader(),
                                  std::bind_front(halveConstant, weights,
                                                  options.keepsExtremes));
                  else
                    scaleLargeWeights(weights, options.fewest, recorder);
              }),
          hoistAgain()};
}

} // namespace

PassSpec prepareDynamicRange() {
  return {"tfl-prepare-quantize-dynamic-range",
          "Choose scales for the weights alone, or store them as float16",
          {{"enable-dynamic-range-per-channel-quantization", true,
            "Give weights a scale for each channel"},
           {"enable-dynamic-range-per-channel-quantization-for-dense-layers",
            true, "Those of dense layers too"},
           {"min-elements-for-weights", int64_t(1024),
            "Smaller weights are not made int8"},
           {"enable-float16-quantization", false,
            "Store every constant as float16, in place of int8"},
           {"keep-extreme-constants", false,
            "Unlike the converter, leave a constant in float32 if float16 "
            "would clamp it or keep under 8 bits of it"},
           {"enable-custom-op-quantization", std::string(),
            "The operands of custom ops that are weights: A=1-3,B=2"}},
          phasesFor};
}

} // namespace irscope
