#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/ArrayOps.h"
#include "model/dialect/tfl/Checks.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/dialect/tfl/MathOps.h"
#include "model/dialect/tfl/Shapes.h"
#include "passes/canonical/Rewrites.h"
#include "passes/fusion/Edits.h"

using namespace mlir;

namespace irscope::canonical {
namespace {

Value indices(ArrayRef<int64_t> values, RewriterBase &rewriter) {
  return createConstant(rewriter, rewriter.getUnknownLoc(),
                        indexVector(values));
}

/// Where a helper of `op` goes: under its name, with `role` added.
Location helperLocation(Operation *op, StringRef role) {
  std::string name = tensorName(op->getResult(0));
  return name.empty()
             ? op->getLoc()
             : locationOfNames(op->getContext(), {name + "_" + role.str()});
}

Outcome reshapeInstead(Operation *op, Value shape, RewriterBase &rewriter) {
  std::string caption = "Turned " + mention(op) + " into a Reshape.";
  auto reshape = rewriter.replaceOpWithNewOp<tfl::ReshapeOp>(
      op, op->getResult(0).getType(), op->getOperand(0), shape);
  return applied(reshape, caption, "It only adds axes of size 1.");
}

Outcome replaceBroadcast(tfl::BroadcastToOp op, RewriterBase &rewriter) {
  RankedTensorType input = tfl::fixedType(op.getInput()),
                   output = tfl::fixedType(op);
  if (!input || !output || input.getNumElements() != output.getNumElements())
    return NoMatch();
  Value shape = op.getShape();
  if (Type narrow = op.getShape().getType().clone(rewriter.getI32Type());
      narrow != shape.getType())
    shape = tfl::CastOp::create(rewriter, helperLocation(op, "shape"), narrow,
                                shape);
  return reshapeInstead(op, shape, rewriter);
}

Outcome replacePack(tfl::PackOp op, RewriterBase &rewriter) {
  if (op.getNumOperands() != 1 || !hasFixedShape(op))
    return NoMatch();
  if (!llvm::expectedToOptional(tfl::inferResultTypes(op)))
    return refuse(op, "its result's shape does not follow from its input's");
  return reshapeInstead(op, indices(shapeOf(op), rewriter), rewriter);
}

/// transpose(x)  ->  reshape(transpose(reshape(x))), without the axes of size 1
Outcome transposeFewerAxes(tfl::TransposeOp op, RewriterBase &rewriter) {
  constexpr size_t kMostAxes = 6;
  RankedTensorType input = tfl::fixedType(op.getInput());
  if (!input || input.getRank() <= kMostAxes)
    return NoMatch();
  ArrayRef<int64_t> sizes = input.getShape();
  auto axes = tfl::constantIntegers(op.getPerm());
  if (!axes || !llvm::is_contained(sizes, 1))
    return NoMatch();
  if (isa<quant::UniformQuantizedPerAxisType>(input.getElementType()))
    return refuse(op, "its scales differ along an axis");

  SmallVector<int64_t> before(sizes), order, after, result;
  llvm::erase(before, 1);
  for (int64_t given : *axes) {
    int64_t axis = *tfl::axisWithin(given, input.getRank());
    result.push_back(sizes[axis]);
    if (sizes[axis] == 1)
      continue;
    order.push_back(axis - llvm::count(sizes.take_front(axis), 1));
    after.push_back(sizes[axis]);
  }
  std::string caption = "Took the axes of size 1 out of " + mention(op) + ".";
  Value squeezed = tfl::ReshapeOp::create(
      rewriter, helperLocation(op, "squeezed"), input.clone(before),
      op.getInput(), indices(before, rewriter));
  auto transpose = tfl::TransposeOp::create(
      rewriter, helperLocation(op, "transposed"), input.clone(after), squeezed,
      indices(order, rewriter));
  rewriter.replaceOpWithNewOp<tfl::ReshapeOp>(op, op.getType(), transpose,
                                              indices(result, rewriter));
  return applied(transpose, caption,
                 "Older runtimes transpose at most six axes.");
}

/// div(x, y)  ->  div(broadcast_to(x), broadcast_to(y))
Outcome broadcastFirst(tfl::DivOp op, RewriterBase &rewriter) {
  constexpr int64_t kMostAxes = 5;
  RankedTensorType left = tfl::rankedType(op->getOperand(0)),
                   right = tfl::rankedType(op->getOperand(1)),
                   result = tfl::rankedType(op->getResult(0));
  // BroadcastTo has no kernel for float16.
  if (!left || !right || !result || result.getRank() <= kMostAxes ||
      left.getShape() == right.getShape() || left.getElementType().isF16())
    return NoMatch();

  auto sizes = [&](int64_t rank) {
    return RankedTensorType::get({rank}, rewriter.getI32Type());
  };
  Location loc = helperLocation(op, "shape");
  Value shape;
  if (result.hasStaticShape()) {
    shape = indices(result.getShape(), rewriter);
  } else {
    Value first = tfl::ShapeOp::create(rewriter, loc, sizes(left.getRank()),
                                       op->getOperand(0));
    Value second = tfl::ShapeOp::create(rewriter, loc, sizes(right.getRank()),
                                        op->getOperand(1));
    shape = tfl::BroadcastArgsOp::create(rewriter, loc, sizes(result.getRank()),
                                         first, second);
  }
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = tfl::rankedType(operand.get()).clone(result.getShape());
    if (type == operand.get().getType() && type.hasStaticShape())
      continue;
    Value wide = tfl::BroadcastToOp::create(
        rewriter, helperLocation(op, "broadcast"), type, operand.get(), shape);
    rewriter.modifyOpInPlace(op, [&] { operand.set(wide); });
  }
  return applied(op, "Broadcast the operands of " + mention(op) + " first.",
                 "TFLite 2.19 aborts when a Div broadcasts over 5 axes.");
}

} // namespace

Rewrite broadcastBeforeDiv() {
  return Rewrite{"broadcast-before-div",
                 "Broadcast the operands of a Div of over five axes first"}
      .on<tfl::DivOp>(broadcastFirst);
}

Rewrite addAxesByReshape() {
  return Rewrite{"add-axes-by-reshape",
                 "Use a Reshape for a Pack or BroadcastTo that only adds axes"}
      .on<tfl::BroadcastToOp>(replaceBroadcast)
      .on<tfl::PackOp>(replacePack);
}

Rewrite lowerTransposeRank() {
  return Rewrite{"lower-transpose-rank",
                 "Leave the axes of size 1 out of a Transpose of over six axes"}
      .on<tfl::TransposeOp>(transposeFewerAxes);
}

} // namespace irscope::canonical
