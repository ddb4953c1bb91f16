#include "model/dialect/tf/ShapeRules.h"
#include "model/dialect/tf/Slice.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/Window.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <numeric>

namespace irscope::tf::shapes {
namespace {

/// An operand that holds `count` integers, each of which may be unknown.
Dims numbersOf(mlir::Value value, size_t count, llvm::StringRef role) {
  KnownIntegers known = knownIntegers(value).value_or(KnownIntegers(count));
  require(known.size() == count, "its " + role + " must hold " +
                                     llvm::Twine(count) + " numbers, not " +
                                     llvm::Twine(known.size()));
  return llvm::map_to_vector<6>(known, [](const KnownInteger &number) {
    return number.value.value_or(kUnknown);
  });
}

int64_t productOf(llvm::ArrayRef<int64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t(1), times);
}

MaybeDims constant(ConstOp op) {
  mlir::ShapedType type = op.getValue().getShapedType();
  return type.hasRank() ? Dims(type.getShape()) : MaybeDims();
}

MaybeDims identities(IdentityNOp op, unsigned result) {
  require(op.getNumOperands() == op.getNumResults(),
          "it must have one result for each operand");
  return dimsOf(op.getOperand(result));
}

MaybeDims scalar(mlir::Operation *) { return Dims(); }
MaybeDims selection(mlir::Operation *op) { return dimsOf(op->getOperand(1)); }
MaybeDims fill(mlir::Operation *op) { return dimsSpeltBy(op->getOperand(0)); }
MaybeDims broadcastTo(mlir::Operation *op) {
  return dimsSpeltBy(op->getOperand(1));
}

MaybeDims shape(mlir::Operation *op) {
  MaybeDims input = dimsOf(op->getOperand(0));
  return Dims{input ? int64_t(input->size()) : kUnknown};
}

MaybeDims range(mlir::Operation *op) {
  int64_t start = numbersOf(op->getOperand(0), 1, "start")[0];
  int64_t span =
      plus(numbersOf(op->getOperand(1), 1, "limit")[0], times(start, -1));
  int64_t step = numbersOf(op->getOperand(2), 1, "step")[0];
  if (span == kUnknown || step == kUnknown || step == 0)
    return Dims{kUnknown};
  return Dims{llvm::divideCeilSigned(span, step)};
}

MaybeDims reshape(mlir::Operation *op) {
  MaybeDims dims = dimsSpeltBy(op->getOperand(1)),
            input = dimsOf(op->getOperand(0));
  if (!dims || !input)
    return dims;
  // A size that is copied from the input cancels out, even if it is unknown.
  Dims from = *input, to = *dims;
  KnownIntegers sizes = *knownIntegers(op->getOperand(1));
  for (auto [size, known] : llvm::zip(to, sizes))
    if (known.sizeOf == op->getOperand(0) && from[known.axis] == kUnknown)
      size = from[known.axis] = 1;
  int64_t elements = productOf(from);
  size_t open = llvm::count(to, kUnknown);
  if (elements == kUnknown || open > 1)
    return dims;
  size_t hole = llvm::find(to, kUnknown) - to.begin();
  llvm::erase(to, kUnknown);
  int64_t given = productOf(to);
  if (open ? given != 0 && elements % given != 0 : given != elements)
    require(false,
            "it cannot reshape " + describe(*input) + " to " + describe(*dims));
  if (open && given != 0)
    (*dims)[hole] = elements / given;
  return dims;
}

MaybeDims expandDims(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  if (!dims)
    return {};
  auto axis = axisIn(op->getOperand(1), dims->size() + 1);
  if (!axis)
    return Dims(dims->size() + 1, kUnknown);
  dims->insert(dims->begin() + *axis, 1);
  return dims;
}

MaybeDims squeeze(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  Dims axes = integerList(op, "squeeze_dims");
  if (!dims || (axes.empty() && llvm::is_contained(*dims, kUnknown)))
    return {};
  constexpr int64_t dropped = -1;
  for (int64_t axis : axes) {
    int64_t &size = (*dims)[axisIn(axis, dims->size())];
    require(size == dropped || agree(size, 1),
            "it drops an axis of size " + llvm::Twine(size));
    size = dropped;
  }
  llvm::erase(*dims, axes.empty() ? 1 : dropped);
  return dims;
}

MaybeDims transpose(mlir::Operation *op) {
  MaybeDims input = dimsOf(op->getOperand(0));
  auto order = allIntegers(op->getOperand(1));
  if (!order)
    return input ? Dims(input->size(), kUnknown) : MaybeDims();
  for (int64_t &axis : *order)
    axis = axisIn(axis, order->size());
  require(mlir::isPermutationVector(*order), "its order names an axis twice");
  return mlir::applyPermutation(
      dimsOfRank(op->getOperand(0), order->size(), "input"), *order);
}

MaybeDims pad(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  if (dims)
    for (auto [i, amount] : llvm::enumerate(
             numbersOf(op->getOperand(1), 2 * dims->size(), "paddings")))
      (*dims)[i / 2] = plus((*dims)[i / 2], amount);
  return dims;
}

MaybeDims tile(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  if (dims)
    for (auto [axis, copies] : llvm::enumerate(
             numbersOf(op->getOperand(1), dims->size(), "multiples")))
      (*dims)[axis] = times((*dims)[axis], copies);
  return dims;
}

/// The shape that the parts share, apart from one axis if that is given.
MaybeDims commonDims(mlir::ValueRange parts, std::optional<int64_t> except) {
  MaybeDims common;
  for (mlir::Value part : parts) {
    MaybeDims dims = dimsOf(part);
    if (!dims)
      continue;
    if (except)
      (*dims)[axisIn(*except, dims->size())] = kUnknown;
    MaybeDims both = common ? merged(*common, *dims) : dims;
    if (!both)
      require(false, "it cannot join " +
                         describe(dimsOf(parts[0]).value_or(*common)) +
                         " and " + describe(*dimsOf(part)));
    common = both;
  }
  return common;
}

MaybeDims concat(ConcatV2Op op) {
  int64_t axis = numbersOf(op.getAxis(), 1, "axis")[0];
  return axis == kUnknown ? MaybeDims() : concatenated(op.getValues(), axis);
}

MaybeDims pack(mlir::Operation *op) {
  MaybeDims dims = commonDims(op->getOperands(), {});
  if (dims)
    dims->insert(dims->begin() +
                     axisIn(integerAttr(op, "axis"), dims->size() + 1),
                 op->getOperands().size());
  return dims;
}

MaybeDims unpack(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  if (dims)
    dims->erase(dims->begin() + axisIn(integerAttr(op, "axis"), dims->size()));
  return dims;
}

/// The input's shape, with `resize` applied to one axis.
template <class Resize>
MaybeDims along(mlir::Value input, mlir::Value axis, Resize resize) {
  MaybeDims dims = dimsOf(input);
  if (!dims)
    return {};
  auto index = axisIn(axis, dims->size());
  if (!index)
    return Dims(dims->size(), kUnknown);
  (*dims)[*index] = resize((*dims)[*index]);
  return dims;
}

MaybeDims split(mlir::Operation *op) {
  return along(op->getOperand(1), op->getOperand(0), [&](int64_t size) {
    return divided(size, op->getNumResults());
  });
}

MaybeDims splitUnevenly(mlir::Operation *op, unsigned result) {
  return along(op->getOperand(0), op->getOperand(2), [&](int64_t whole) {
    if (!knownIntegers(op->getOperand(1)))
      return kUnknown;
    Dims sizes = numbersOf(op->getOperand(1), op->getNumResults(), "sizes");
    if (sizes[result] != -1)
      return sizes[result];
    sizes[result] = 0;
    for (int64_t size : sizes)
      whole = plus(whole, times(size, -1));
    return whole;
  });
}

MaybeDims slice(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  if (!dims)
    return {};
  Dims begins = numbersOf(op->getOperand(1), dims->size(), "begin");
  Dims sizes = numbersOf(op->getOperand(2), dims->size(), "size");
  for (auto [whole, begin, size] : llvm::zip(*dims, begins, sizes))
    whole = size == -1 ? plus(whole, times(begin, -1)) : size;
  return dims;
}

MaybeDims stridedSlice(mlir::Operation *op) {
  auto axes = sliceAxesOf(op);
  if (!axes)
    return {};
  Dims dims;
  Dims input = *dimsOf(op->getOperand(0));
  const int64_t *size = input.begin();
  for (const SliceAxis &axis : *axes) {
    auto run = axis.runIn(axis.isNew ? 1 : *size++);
    if (!axis.shrinks)
      dims.push_back(run ? run->count : kUnknown);
  }
  return dims;
}

MaybeDims gather(GatherV2Op op) {
  int64_t axis = numbersOf(op.getAxis(), 1, "axis")[0];
  return axis == kUnknown ? MaybeDims() : gathered(op, axis);
}

MaybeDims batchAndSpace(mlir::Operation *op) {
  MaybeDims dims = dimsOf(op->getOperand(0));
  MaybeDims block = dimsSpeltBy(op->getOperand(1));
  if (!dims || !block)
    return {};
  require(block->size() < dims->size(), "its block has too many axes");
  Dims edges = numbersOf(op->getOperand(2), 2 * block->size(), "margins");
  bool toBatch = op->getName().stripDialect().starts_with_insensitive("space");
  (*dims)[0] = (toBatch ? times : divided)((*dims)[0], productOf(*block));
  for (auto [axis, step] : llvm::enumerate(*block)) {
    int64_t &size = (*dims)[1 + axis];
    int64_t margin = plus(edges[2 * axis], edges[2 * axis + 1]);
    size = toBatch ? divided(plus(size, margin), step)
                   : plus(times(size, step), times(margin, -1));
  }
  return dims;
}

/// A tensor list's element shape is the scalar -1 when its rank is unknown.
MaybeDims listElement(mlir::Operation *op) {
  mlir::Value spelt = op->getOperands().back();
  MaybeDims dims = dimsOf(spelt);
  return dims && dims->size() == 1 ? dimsSpeltBy(spelt) : MaybeDims();
}

MaybeDims listStack(TensorListStackOp op) {
  MaybeDims dims = listElement(op);
  int64_t length = op.getNumElements();
  if (dims)
    dims->insert(dims->begin(), length < 0 ? kUnknown : length);
  return dims;
}

} // namespace

MaybeDims concatenated(mlir::ValueRange parts, int64_t axis) {
  MaybeDims dims = commonDims(parts, axis);
  if (!dims)
    return {};
  axis = axisIn(axis, dims->size());
  int64_t total = 0;
  for (mlir::Value part : parts)
    total = plus(total, dimsOfRank(part, dims->size(), "input")[axis]);
  (*dims)[axis] = total;
  return dims;
}

MaybeDims gathered(mlir::Operation *op, int64_t axis) {
  MaybeDims dims = dimsOf(op->getOperand(0)),
            indices = dimsOf(op->getOperand(1));
  if (!dims || !indices)
    return {};
  axis = axisIn(axis, dims->size());
  int64_t batch = integerAttr(op, "batch_dims");
  batch = axisIn(batch < 0 ? batch - 1 : batch, indices->size() + 1);
  dims->insert(dims->erase(dims->begin() + axis), indices->begin() + batch,
               indices->end());
  return dims;
}

void addArrayRules(Rules &rules) {
  addRule<constant, ConstOp>(rules);
  addRule<identities, IdentityNOp>(rules);
  addRule<scalar, RankOp, SizeOp>(rules);
  addRule<selection, SelectOp>(rules);
  addRule<fill, FillOp>(rules);
  addRule<broadcastTo, BroadcastToOp>(rules);
  addRule<shape, ShapeOp>(rules);
  addRule<range, RangeOp>(rules);
  addRule<reshape, ReshapeOp>(rules);
  addRule<expandDims, ExpandDimsOp>(rules);
  addRule<squeeze, SqueezeOp>(rules);
  addRule<transpose, TransposeOp>(rules);
  addRule<pad, PadOp, PadV2Op, MirrorPadOp>(rules);
  addRule<tile, TileOp>(rules);
  addRule<concat, ConcatV2Op>(rules);
  addRule<pack, PackOp>(rules);
  addRule<unpack, UnpackOp>(rules);
  addRule<split, SplitOp>(rules);
  addRule<splitUnevenly, SplitVOp>(rules);
  addRule<slice, SliceOp>(rules);
  addRule<stridedSlice, StridedSliceOp>(rules);
  addRule<gather, GatherV2Op>(rules);
  addRule<batchAndSpace, SpaceToBatchNDOp, BatchToSpaceNDOp>(rules);
  addRule<listElement, TensorListGetItemOp>(rules);
  addRule<listStack, TensorListStackOp>(rules);
}

} // namespace irscope::tf::shapes
