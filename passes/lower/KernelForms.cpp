// Forms of an op that the converter writes, and TFLite 2.19 cannot run.

#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/TfOps.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

using namespace mlir;

namespace irscope::lower {
namespace {

/// Of a slice, with those that it adds.
constexpr int64_t kMostAxes = 5;

int64_t elementsIn(ArrayRef<int64_t> shape) {
  return ShapedType::isDynamicShape(shape) ? ShapedType::kDynamic
                                           : ShapedType::getNumElements(shape);
}

/// One axis at a time, with the axes on either side of it merged.
Outcome sliceByAxis(tf::StridedSliceOp op, RewriterBase &rewriter) {
  TensorType input = op.getInput().getType();
  if (!input.hasRank() || input.getRank() <= kMostAxes ||
      op.getEllipsisMask() || op.getNewAxisMask())
    return NoMatch();
  auto begin = tf::allIntegers(op.getBegin()),
       end = tf::allIntegers(op.getEnd()),
       strides = tf::allIntegers(op.getStrides());
  auto rank = size_t(input.getRank());
  if (!begin || !end || !strides || begin->size() != rank ||
      end->size() != rank || strides->size() != rank || rank > 30 ||
      input.getNumDynamicDims() > 1)
    return refuse(op, "TFLite 2.19 slices at most 5 axes, and these cannot be "
                      "merged, since its indices or sizes are not fixed");

  Draft draft(op);
  Value value = op.getInput();
  SmallVector<int64_t> shape(input.getShape()), result;
  for (size_t axis = 0; axis < rank; ++axis) {
    auto bit = [&](uint64_t mask) { return int64_t(mask >> axis & 1); };
    int64_t fromStart = bit(op.getBeginMask()), toEnd = bit(op.getEndMask()),
            shrinks = bit(op.getShrinkAxisMask());
    if (shrinks || !fromStart || !toEnd || (*strides)[axis] != 1) {
      ArrayRef<int64_t> sizes = shape;
      if (llvm::is_contained(sizes, 0))
        return NoMatch();
      value = draft.helper(
          "tf.StridedSlice",
          {draft.reshaped(value,
                          {elementsIn(sizes.take_front(axis)), sizes[axis],
                           elementsIn(sizes.drop_front(axis + 1))}),
           draft.integers({0, (*begin)[axis], 0}, "begin"),
           draft.integers({0, (*end)[axis], 0}, "end"),
           draft.integers({1, (*strides)[axis], 1}, "strides")},
          {draft.wideInteger("begin_mask", 0b101 | fromStart << 1),
           draft.wideInteger("end_mask", 0b101 | toEnd << 1),
           draft.wideInteger("shrink_axis_mask", shrinks << 1)});
      if (!typeOf(value).hasRank())
        return NoMatch();
      shape[axis] = shrinks ? 1 : typeOf(value).getDimSize(1);
    }
    if (!shrinks)
      result.push_back(shape[axis]);
  }
  draft.main("tf.Reshape", {value, draft.integers(result, "shape")});
  return draft.commit(rewriter, "Split " + mention(op) + " by axis.",
                      "TFLite 2.19 slices tensors of at most 5 axes.");
}

/// As a StridedSlice, which is then split.
Outcome respellSlice(tf::SliceOp op, RewriterBase &rewriter) {
  auto begin = tf::allIntegers(op.getBegin()),
       end = tf::allIntegers(op.getSize());
  if (!begin || !end || begin->size() != end->size() ||
      begin->size() <= kMostAxes || begin->size() > 30)
    return NoMatch();
  int64_t fromStart = 0, toEnd = 0;
  for (auto [axis, first, last] : llvm::enumerate(*begin, *end)) {
    if (first < 0 || last < -1 || std::max(first, last) > INT32_MAX / 2)
      return NoMatch();
    fromStart |= int64_t(first == 0) << axis;
    toEnd |= int64_t(last == -1) << axis;
    last += first;
  }
  Draft draft(op);
  draft.main("tf.StridedSlice",
             {op.getInput(), draft.integers(*begin, "begin"),
              draft.integers(*end, "end"),
              draft.integers(Shape(begin->size(), 1), "strides")},
             {draft.wideInteger("begin_mask", fromStart),
              draft.wideInteger("end_mask", toEnd)});
  return draft.commit(rewriter, "Made " + mention(op) + " a StridedSlice.",
                      "TFLite 2.19 slices tensors of at most 5 axes.");
}

/// For what no Reshape before the slice can do: computed indices or open sizes.
Outcome addAxesAfterSlice(tf::StridedSliceOp op, RewriterBase &rewriter) {
  TensorType input = op.getInput().getType(), begin = op.getBegin().getType();
  uint64_t added = op.getNewAxisMask() & ~op.getEllipsisMask();
  if (!input.hasRank() || !begin.hasStaticShape() || begin.getRank() != 1 ||
      begin.getDimSize(0) > 30 || llvm::popcount(op.getEllipsisMask()) > 1)
    return NoMatch();
  int64_t count = begin.getDimSize(0);
  added &= llvm::maskTrailingOnes<uint64_t>(count);
  if (!added || input.getRank() + llvm::popcount(added) <= kMostAxes)
    return NoMatch();

  int64_t inEllipsis = input.getRank() + llvm::popcount(added) - (count - 1);
  SmallVector<int64_t> kept, newAxes;
  for (int64_t entry = 0, axis = 0; entry < count; ++entry) {
    if (added >> entry & 1) {
      newAxes.push_back(axis++);
      continue;
    }
    kept.push_back(entry);
    axis += op.getEllipsisMask() >> entry & 1
                ? inEllipsis
                : !(op.getShrinkAxisMask() >> entry & 1);
  }
  Draft draft(op);
  auto indices = [&](Value all) {
    return draft.helper("tf.GatherV2", {all, draft.integers(kept, "entries"),
                                        draft.integers(0, "axis", Shape{})});
  };
  auto mask = [&](StringRef name, uint64_t all) {
    int64_t bits = 0;
    for (auto [place, entry] : llvm::enumerate(kept))
      bits |= int64_t(all >> entry & 1) << place;
    return draft.wideInteger(name, bits);
  };
  Value value = op.getInput();
  if (!kept.empty())
    value = draft.helper("tf.StridedSlice",
                         {value, indices(op.getBegin()), indices(op.getEnd()),
                          indices(op.getStrides())},
                         {mask("begin_mask", op.getBeginMask()),
                          mask("end_mask", op.getEndMask()),
                          mask("ellipsis_mask", op.getEllipsisMask()),
                          mask("shrink_axis_mask", op.getShrinkAxisMask())});
  for (int64_t axis : newAxes)
    value = draft.helper("tf.ExpandDims",
                         {value, draft.integers(axis, "axis", Shape{})});
  draft.promote(value.getDefiningOp());
  return draft.commit(rewriter,
                      "Moved the new axes of " + mention(op) + " after it.",
                      "TFLite 2.19 slices at most 5 axes, new ones included.");
}

Outcome reverseByAxis(tf::ReverseV2Op op, RewriterBase &rewriter) {
  auto axes = tf::allIntegers(op->getOperand(1));
  Value value = op->getOperand(0);
  if (!axes || axes->size() < 2 || !typeOf(value).hasRank())
    return NoMatch();
  for (int64_t &axis : *axes)
    axis += axis < 0 ? typeOf(value).getRank() : 0;
  llvm::sort(*axes);
  if (axes->back() - axes->front() < int64_t(axes->size()))
    return NoMatch();
  Draft draft(op);
  for (int64_t axis : *axes)
    value = draft.helper("tf.ReverseV2", {value, draft.integers(axis, "axis")});
  draft.promote(value.getDefiningOp());
  return draft.commit(rewriter, "Split " + mention(op) + " by axis.",
                      "TFLite reverses only axes that are neighbours.");
}

} // namespace

Rewrite splitByAxis() {
  return Rewrite{"split-by-axis",
                 "Slice or reverse one axis at a time, where TFLite must"}
      .on<tf::SliceOp>(respellSlice)
      .on<tf::StridedSliceOp>(sliceByAxis)
      .on<tf::StridedSliceOp>(addAxesAfterSlice)
      .on<tf::ReverseV2Op>(reverseByAxis);
}

} // namespace irscope::lower
