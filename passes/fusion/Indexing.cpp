#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

/// The first of some constant indices that count up by 1.
std::optional<int64_t> startOfRun(Value indices) {
  Shape all = readIntegers(indices);
  if (all.empty() || all[0] < 0 || all[0] > INT32_MAX ||
      !llvm::equal(all, llvm::seq<int64_t>(all[0], all[0] + all.size())))
    return std::nullopt;
  return all[0];
}

/// The same, for a column of indices into a first axis.
std::optional<int64_t> startOfRows(Value indices) {
  ArrayRef<int64_t> shape = shapeOf(indices);
  return shape.size() == 2 && shape[1] == 1 ? startOfRun(indices)
                                            : std::nullopt;
}

Outcome replaceBySlice(RewriterBase &rewriter, Operation *op,
                       const Shape &begin, const Twine &why) {
  if (auto refusal = refuseIfRescales(op))
    return *refusal;
  return replaceBy(rewriter, op, "slice",
                   {op->getOperand(0), makeIndices(rewriter, begin),
                    makeIndices(rewriter, shapeOf(op->getResult(0)))},
                   why);
}

/// Whether TFLite's Slice can take a result of fixed shape from the input.
bool fitsSlice(Operation *op, const Shape &begin) {
  ArrayRef<int64_t> from = shapeOf(op->getOperand(0)),
                    to = shapeOf(op->getResult(0));
  if (!hasFixedShape(op->getOperand(0)) || !hasFixedShape(op->getResult(0)) ||
      from.size() != to.size() || from.size() != begin.size() ||
      from.size() > 5 || getElementTypeOrSelf(op->getOperand(0)).isInteger(16))
    return false;
  for (auto [start, size, limit] : llvm::zip(begin, to, from))
    if (start < 0 || start + size > limit)
      return false;
  return true;
}

Outcome gatherToSlice(tfl::GatherNdOp op, RewriterBase &rewriter) {
  std::optional<int64_t> start = startOfRows(op.getIndices());
  Shape begin(shapeOf(op.getParams()).size());
  if (!start || begin.empty())
    return NoMatch();
  begin[0] = *start;
  if (*start == 0 && op.getType() == op.getParams().getType() &&
      shapeOf(op.getIndices())[0] == shapeOf(op.getParams())[0])
    return bypass(op, op.getParams(), rewriter, "It picks every row in order.");
  if (!fitsSlice(op, begin))
    return NoMatch();
  return replaceBySlice(rewriter, op, begin, "It picks neighbouring rows.");
}

Outcome stridedToSlice(tfl::StridedSliceOp op, RewriterBase &rewriter) {
  if (auto end = ByConstant::of(madeBy<tfl::AddOp, tfl::SubOp>(op.getEnd()));
      end && end->input == op.getBegin() && !op.getOffset())
    return refuseToFollowConverter(
        op, "take its end as an offset from its start",
        "is wrong for a subtraction, and when the sum crosses 0");
  Shape begin = readIntegers(op.getBegin()), end = readIntegers(op.getEnd());
  if (op.getBeginMask() || op.getEndMask() || op.getEllipsisMask() ||
      op.getNewAxisMask() || op.getShrinkAxisMask() || op.getOffset() ||
      numberIn(op.getStrides()) != 1 || end.size() != begin.size() ||
      !fitsSlice(op, begin))
    return NoMatch();
  for (auto [start, stop, size] : llvm::zip(begin, end, shapeOf(op)))
    if (stop - start != size)
      return NoMatch();
  return replaceBySlice(rewriter, op, begin, "All of its steps are 1.");
}

Outcome dropWholeScatter(tfl::ScatterNdOp op, RewriterBase &rewriter) {
  if (startOfRows(op.getIndices()) != 0 || !hasFixedShape(op))
    return NoMatch();
  return bypass(op, op.getUpdates(), rewriter,
                "It leaves each row in its place.");
}

Outcome dropWholeSlice(tfl::SliceOp op, RewriterBase &rewriter) {
  Shape sizes = readIntegers(op.getSize());
  if (numberIn(op.getBegin()) != 0 ||
      sizes.size() != shapeOf(op.getInput()).size() || sizes.empty())
    return NoMatch();
  for (auto [size, whole] : llvm::zip(sizes, shapeOf(op.getInput())))
    if (size != -1 && size != whole)
      return NoMatch();
  return bypass(op, op.getInput(), rewriter,
                "It takes the whole of its input.");
}

Outcome rejoin(tfl::ConcatenationOp op, RewriterBase &rewriter) {
  auto unpack = op->getOperand(0).getDefiningOp<tfl::UnpackOp>();
  if (!unpack || !llvm::equal(unpack.getResults(), op->getOperands()) ||
      activationOf(op) != "NONE" || !hasFixedShape(op) || refuseIfRescales(op))
    return NoMatch();
  auto rank = int(shapeOf(op).size());
  if (unpack.getNum() > 1 && (op.getAxis() + rank) % std::max(rank, 1) !=
                                 (unpack.getAxis() + rank + 1) % (rank + 1))
    return refuse(op, "it joins along another axis than " + mention(unpack) +
                          " split");
  return replaceBy(rewriter, op, "reshape",
                   {unpack.getInput(), makeIndices(rewriter, shapeOf(op))},
                   "It joins the parts of " + mention(unpack) + " in order.");
}

template <class T> Value makeScalar(OpBuilder &builder, DType dtype, T value) {
  return createConstant(builder, builder.getUnknownLoc(),
                        Tensor::copyOf(dtype, {}, &value));
}

/// x == [0, 1, 2, …]  ->  one_hot(x)
Outcome recognizeOneHot(tfl::EqualOp op, RewriterBase &rewriter) {
  std::optional<ByConstant> test = ByConstant::of(op);
  if (!test)
    return NoMatch();
  Value classes = test->constant->get();
  ArrayRef<int64_t> shape = shapeOf(test->input), own = shapeOf(classes);
  Type element = getElementTypeOrSelf(classes);
  if (shape.size() < 2 || shape.back() != 1 || own.empty() ||
      own.size() > shape.size() || !test->isPerChannel(own.back()) ||
      !(element.isSignlessInteger(32) || element.isSignlessInteger(64)) ||
      (shape.size() > 2 && !hasFixedShape(test->input)) ||
      !getElementTypeOrSelf(op.getType()).isInteger(1) ||
      startOfRun(classes) != 0)
    return NoMatch();
  return replaceBy(
      rewriter, op, "one_hot",
      {makeReshape(rewriter, test->input.getLoc(), test->input,
                   shape.drop_back()),
       makeScalar(rewriter, DType::I32, int32_t(own.back())),
       makeScalar(rewriter, DType::Bool, true),
       makeScalar(rewriter, DType::Bool, false)},
      "It compares each index with 0, 1, 2 and so on.",
      rewriter.getNamedAttr("axis", rewriter.getI32IntegerAttr(-1)));
}

Outcome fuseOneHotCast(tfl::CastOp cast, RewriterBase &rewriter) {
  Operation *oneHot = madeBy<tfl::OneHotOp>(cast->getOperand(0));
  if (!oneHot || !isF32(cast))
    return NoMatch();
  std::optional<double> on = numberIn(oneHot->getOperand(2)),
                        off = numberIn(oneHot->getOperand(3));
  if (!on || !off)
    return NoMatch();
  return replaceBy(rewriter, cast, "one_hot",
                   {oneHot->getOperand(0), oneHot->getOperand(1),
                    makeScalar(rewriter, DType::F32, float(*on)),
                    makeScalar(rewriter, DType::F32, float(*off))},
                   "A OneHot can give floats by itself.",
                   rewriter.getNamedAttr("axis", oneHot->getAttr("axis")));
}

Outcome refuseLookup(tfl::FullyConnectedOp dense, RewriterBase &) {
  Operation *oneHot = madeBy<tfl::OneHotOp>(dense.getInput());
  if (!oneHot || numberIn(oneHot->getOperand(2)) != 1 ||
      numberIn(oneHot->getOperand(3)) != 0 || !isAbsent(dense.getBias()) ||
      activationOf(dense) != "NONE" ||
      !getElementTypeOrSelf(oneHot->getOperand(0)).isInteger(32))
    return NoMatch();
  return refuseToFollowConverter(dense,
                                 "make a lookup of it and " + mention(oneHot),
                                 "fails on an index that is out of range");
}

/// The first k of the top n  ->  the top k.
Outcome lowerK(tfl::TopKV2Op top, RewriterBase &rewriter) {
  SmallVector<Operation *> slices(top->getUsers());
  if (slices.empty() || !hasFixedShape(top.getValues()))
    return NoMatch();
  ArrayRef<int64_t> kept;
  for (Operation *op : slices) {
    auto slice = dyn_cast<tfl::SliceOp>(op);
    if (!slice || slice.getInput().getDefiningOp() != top ||
        numberIn(slice.getBegin()) != 0 || !hasFixedShape(slice) ||
        shapeOf(slice).empty() || refuseIfRescales(slice) ||
        shapeOf(slice).drop_back() != shapeOf(top.getValues()).drop_back() ||
        (!kept.empty() && kept != shapeOf(slice)) ||
        !slice.getInput().hasOneUse())
      return NoMatch();
    kept = shapeOf(slice);
  }
  Value k = tfl::ConstOp::create(
      rewriter, rewriter.getUnknownLoc(),
      DenseElementsAttr::get(RankedTensorType::get({}, rewriter.getI32Type()),
                             int32_t(kept.back())));
  rewriter.modifyOpInPlace(top, [&] {
    top->setOperand(1, k);
    for (Value result : top->getResults())
      result.setType(withShape(result, kept));
  });
  llvm::sort(slices, [](Operation *a, Operation *b) {
    return llvm::cast<OpResult>(a->getOperand(0)).getResultNumber() <
           llvm::cast<OpResult>(b->getOperand(0)).getResultNumber();
  });
  for (Operation *slice : slices)
    rewriter.replaceOp(slice, slice->getOperand(0));
  return applied(top,
                 "Lowered the k of " + mention(top) + " to " +
                     Twine(kept.back()) + ".",
                 "The rest of its result was sliced off.");
}

} // namespace

Rewrite simplifyIndexing() {
  return Rewrite{"simplify-indexing",
                 "Use a Slice, a Reshape or nothing to pick values in order"}
      .on<tfl::GatherNdOp>(gatherToSlice)
      .on<tfl::StridedSliceOp>(stridedToSlice)
      .on<tfl::ScatterNdOp>(dropWholeScatter)
      .on<tfl::SliceOp>(dropWholeSlice)
      .on<tfl::ConcatenationOp>(rejoin);
}

Rewrite fuseOneHot() {
  return Rewrite{"fuse-one-hot", "Make one op of a one-hot encoding spelt out"}
      .on<tfl::EqualOp>(recognizeOneHot)
      .on<tfl::CastOp>(fuseOneHotCast)
      .on<tfl::FullyConnectedOp>(refuseLookup);
}

Rewrite shrinkTopK() {
  return Rewrite{"shrink-top-k", "Find only as many top values as are used"}
      .on<tfl::TopKV2Op>(lowerK);
}

} // namespace irscope
