#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/kernels/Binary.h"
#include "passes/fold/ConstantValues.h"
#include "passes/tfquant/Phases.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

bool isAllOf(Value value, int64_t number) {
  auto data = dyn_cast_if_present<DenseIntElementsAttr>(constantAttr(value));
  return data && data.isSplat() &&
         data.getSplatValue<APInt>().getSExtValue() == number;
}

/// Cast(Cast(ClipByValue(x, -128, 127)) to int8)  ->  Cast(ClipByValue(…))
Outcome skipNarrowing(tf::CastOp widen, RewriterBase &rewriter) {
  auto narrow = widen.getX().getDefiningOp<tf::CastOp>();
  auto clip =
      narrow ? narrow.getX().getDefiningOp<tf::ClipByValueOp>() : nullptr;
  if (!clip || widen.getTruncate() || narrow.getTruncate() ||
      !getElementTypeOrSelf(narrow.getType()).isSignlessInteger(8) ||
      !getElementTypeOrSelf(clip.getType()).isSignlessInteger(32))
    return NoMatch();
  if (!isAllOf(clip.getClipValueMin(), INT8_MIN) ||
      !isAllOf(clip.getClipValueMax(), INT8_MAX))
    return refuse(clip, mention(clip) + " does not clamp to int8's range");
  std::string caption = "Skipped " + mention(narrow) + " to int8.";
  Value result = clip;
  if (result.getType() != widen.getType())
    result = tf::CastOp::create(rewriter, widen.getLoc(), widen.getType(), clip,
                                rewriter.getBoolAttr(false));
  rewriter.replaceOp(widen, result);
  return applied(result.getDefiningOp(), caption,
                 "The values already fit, and are widened again at once.");
}

/// (x ± a) ± b  ->  x ± (b ± a)
Outcome merge(Operation *outer, RewriterBase &rewriter) {
  Operation *inner = outer->getOperand(0).getDefiningOp();
  if (!isa_and_nonnull<tf::AddV2Op, tf::SubOp>(inner))
    return NoMatch();
  std::optional<Tensor> first = readConstant(inner->getOperand(1));
  std::optional<Tensor> second = readConstant(outer->getOperand(1));
  if (!first || !second || first->quantization() || second->quantization())
    return NoMatch();
  Tensor both;
  try {
    both = kernels::binary(inner->getName() == outer->getName()
                               ? kernels::Binary::Add
                               : kernels::Binary::Sub,
                           *second, *first);
  } catch (const Error &) {
    return refuse(inner, "the two constants do not combine");
  }
  DenseElementsAttr value = attrOf(outer->getContext(), both);
  Value constant = tf::ConstOp::create(rewriter, outer->getOperand(1).getLoc(),
                                       value.getType(), value);
  std::string caption = "Merged the constant of " + mention(inner) + " into " +
                        mention(outer) + ".";
  Operation *merged = rewriter.create(
      outer->getLoc(), outer->getName().getIdentifier(),
      {inner->getOperand(0), constant}, outer->getResultTypes());
  rewriter.replaceOp(outer, merged);
  return applied(merged, caption, "One op adds or takes off both.");
}

} // namespace

Rewrite skipNarrowingCast() {
  return Rewrite{"skip-narrowing-cast",
                 "Skip a Cast to int8 of values that are clamped to fit"}
      .on<tf::CastOp>(skipNarrowing);
}

Rewrite mergeOffsets() {
  return Rewrite{"merge-offsets",
                 "Merge two additions or subtractions of constants"}
      .on<tf::AddV2Op, tf::SubOp>(merge);
}

} // namespace irscope::tfquant
