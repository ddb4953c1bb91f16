#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Strided.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kHighestRank = 4;
constexpr StringLiteral kWhyAhead =
    "The result is the same, and it may now be fused or cancelled.";

/// The shape of `op`'s result if it read `operands`.
Type resultFor(Operation *op, ValueRange operands) {
  Shape shape;
  for (Value operand : operands)
    shape = broadcastOf(shape, shapeOf(operand)).value_or(Shape());
  return withShape(op->getResult(0), shape);
}

bool isUnquantized(Operation *op) {
  return llvm::none_of(op->getOperands(), isQuantizedValue) &&
         !isQuantizedValue(op->getResult(0));
}

/// f(move(x))  ->  move(f(x))
Outcome moveUnaryAhead(Operation *op, RewriterBase &rewriter) {
  Operation *move =
      madeBy<tfl::ReshapeOp, tfl::TransposeOp, tfl::SqueezeOp,
             tfl::ExpandDimsOp, tfl::DepthToSpaceOp>(op->getOperand(0));
  if (!move || !move->hasOneUse() || refuseIfRescales(move) ||
      refuseIfRescales(op))
    return NoMatch();
  return moveAhead(rewriter, op, move, move->getOperand(0),
                   move->getOperand(0).getType(), kWhyAhead);
}

/// Whether two such Reshapes pair up the same elements as their inputs do, even
/// if an open size is 1 in only one of them.
bool broadcastsAlike(Value reshaped) {
  Operation *reshape = reshaped.getDefiningOp();
  if (hasFixedShape(reshape->getOperand(0)))
    return hasFixedShape(reshaped);
  auto around = [](ArrayRef<int64_t> shape) -> Shape {
    if (llvm::count_if(shape, ShapedType::isDynamic) != 1)
      return {};
    ArrayRef<int64_t> before = shape.take_until(ShapedType::isDynamic);
    return {elementCount(before),
            elementCount(shape.drop_front(before.size() + 1))};
  };
  Shape sizes = around(shapeOf(reshaped));
  return !sizes.empty() && sizes == around(shapeOf(reshape->getOperand(0)));
}

/// f(reshape(dense(x)), c)  ->  reshape(f(dense(x), c as one row))
Outcome moveToDense(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  Value x = arithmetic ? inputOf<tfl::ReshapeOp>(arithmetic->input) : Value();
  if (!x || !x.getDefiningOp<tfl::FullyConnectedOp>() || !hasFixedShape(x) ||
      !arithmetic->input.hasOneUse() || !isF32(x) || !isUnquantized(op))
    return NoMatch();
  Value old = arithmetic->constant->get();
  ArrayRef<int64_t> sizes = shapeOf(old), moved = shapeOf(arithmetic->input);
  std::optional<Tensor> data = readConstant(old);
  if (!data || sizes.size() < 2 || sizes != moved.take_back(sizes.size()) ||
      shapeOf(x).take_back() != ArrayRef(data->size()) ||
      std::max(shapeOf(x).size(), moved.size()) > kHighestRank)
    return NoMatch();
  SmallVector<Value> operands(2, x);
  operands[arithmetic->constant->getOperandNumber()] =
      createConstant(rewriter, old.getLoc(), data->reshaped({data->size()}));
  return moveAhead(rewriter, op, arithmetic->input.getDefiningOp(), operands,
                   resultFor(op, operands), kWhyAhead);
}

/// f(reshape(x), c) and f(reshape(x), reshape(y))  ->  reshape(f(x, …))
Outcome moveBinaryAhead(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  Value moved = arithmetic ? arithmetic->input : op->getOperand(0);
  Value x = inputOf<tfl::ReshapeOp>(moved);
  if (!x || !isRanked(x) || !isRanked(moved) || !isUnquantized(op) ||
      !isUnquantized(moved.getDefiningOp()))
    return NoMatch();
  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    ArrayRef<int64_t> shape = shapeOf(operand);
    Value source = inputOf<tfl::ReshapeOp>(operand);
    if (arithmetic && operand != moved) {
      if (shape != shapeOf(x).take_back(shape.size()) ||
          shape != shapeOf(moved).take_back(shape.size()) ||
          std::max(shapeOf(x).size(), shapeOf(moved).size()) > kHighestRank)
        return moveToDense(op, rewriter);
      operands.push_back(operand);
    } else if (source && source.getType() == x.getType() &&
               operand.getType() == moved.getType() &&
               (operand == moved || broadcastsAlike(operand)) &&
               llvm::all_equal(operand.getUsers())) {
      operands.push_back(source);
    } else {
      return NoMatch();
    }
  }
  return moveAhead(rewriter, op, moved.getDefiningOp(), operands,
                   resultFor(op, operands), kWhyAhead);
}

/// f(transpose(x), transpose(y)), f(transpose(x), c)  ->  transpose(f(x, …)).
/// With `perChannel`, c may be any constant that does not stretch x.
Outcome pushTranspose(Operation *op, RewriterBase &rewriter, bool perChannel) {
  if (op->getNumOperands() != 2 || op->getNumResults() != 1 ||
      !op->hasTrait<OpTrait::ResultsBroadcastableShape>() ||
      isa<tfl::PReluOp>(op) || !isPlainOp(op))
    return NoMatch();
  std::optional<ByConstant> arithmetic = ByConstant::of(op);
  Value moved = arithmetic ? arithmetic->input : op->getOperand(0);
  Operation *transpose = moved.getDefiningOp();
  Shape axes = permutationOf(transpose);
  if (axes.empty() || !isRanked(transpose->getOperand(0)) || !isUnquantized(op))
    return NoMatch();
  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    Operation *producer = operand.getDefiningOp();
    if (arithmetic && operand != moved) {
      operands.push_back(operand);
      continue;
    }
    Shape own = permutationOf(producer);
    if (own.empty() || !isRanked(producer->getOperand(0)))
      return NoMatch();
    if (own != axes)
      return refuse(producer, "its operands are transposed in different ways");
    if (auto refusal = refuseIfShared(producer, op))
      return *refusal;
    operands.push_back(producer->getOperand(0));
  }
  if (arithmetic && !shapeOf(arithmetic->constant->get()).empty()) {
    Value old = arithmetic->constant->get();
    std::optional<Tensor> data = readConstant(old);
    if (!data || data->dtype() == DType::String || !arithmetic->keepsShape() ||
        (!perChannel && shapeOf(old) != shapeOf(moved)))
      return refuse(op, "its constant is neither one number nor of the "
                        "transposed shape");
    Shape padded = data->shape(), inverse(axes.size());
    padded.insert(padded.begin(), axes.size() - padded.size(), 1);
    for (auto [place, axis] : llvm::enumerate(axes))
      inverse[axis] = int64_t(place);
    operands[arithmetic->constant->getOperandNumber()] =
        createConstant(rewriter, old.getLoc(),
                       irscope::transpose(data->reshaped(padded), inverse),
                       getElementTypeOrSelf(old));
  }
  return moveAhead(rewriter, op, transpose, operands, resultFor(op, operands),
                   kWhyAhead);
}

Outcome moveBiasAhead(tfl::AddOp add, RewriterBase &rewriter) {
  std::optional<ByConstant> bias = ByConstant::of(add);
  if (!bias || !madeBy<tfl::Conv2DOp, tfl::DepthwiseConv2DOp>(
                   inputOf<tfl::TransposeOp>(bias->input)))
    return NoMatch();
  return pushTranspose(add, rewriter, true);
}

/// transpose(x) reshaped only by splitting axes, or by adding or dropping those
/// of size 1, is the same as x reshaped to `shape` and transposed by `axes`.
struct Regrouped {
  Value x;
  Shape shape, axes;
};

std::optional<Regrouped> regroup(Value reshaped) {
  Value moved = inputOf<tfl::ReshapeOp, tfl::SqueezeOp>(reshaped);
  Shape inner = moved ? permutationOf(moved.getDefiningOp()) : Shape();
  if (inner.empty() || !moved.hasOneUse() || !hasFixedShape(reshaped))
    return std::nullopt;
  Value x = moved.getDefiningOp()->getOperand(0);
  ArrayRef<int64_t> from = shapeOf(x), to = shapeOf(reshaped);
  if (!hasFixedShape(x) || isQuantizedValue(x) || llvm::is_contained(from, 0))
    return std::nullopt;
  std::vector<Shape> parts(from.size());
  size_t next = 0;
  for (int64_t axis : inner) {
    int64_t covered = 1;
    while (from[axis] != 1 && next < to.size() &&
           (covered < from[axis] || to[next] == 1)) {
      covered *= to[next];
      parts[axis].push_back(int64_t(next++));
    }
    if (covered != from[axis])
      return std::nullopt;
  }
  if (next != to.size())
    return std::nullopt;
  Regrouped result{x, {}, Shape(to.size())};
  for (const Shape &part : parts)
    for (int64_t axis : part) {
      result.axes[axis] = int64_t(result.shape.size());
      result.shape.push_back(to[axis]);
    }
  return result;
}

Outcome reshapeFirst(Operation *op, RewriterBase &rewriter) {
  bool squeezes = isa<tfl::SqueezeOp>(op);
  Value result = op->getResult(0);
  Value reshaped = squeezes ? result : op->getOperand(0);
  std::optional<Regrouped> found = regroup(reshaped);
  if (!found || !hasFixedShape(result) || (!squeezes && !reshaped.hasOneUse()))
    return NoMatch();
  Shape axes = squeezes ? found->axes : permutationOf(op);
  if (axes.empty())
    return NoMatch();
  if (!squeezes)
    for (int64_t &axis : axes)
      axis = found->axes[axis];
  std::string caption = "Moved the Transpose before " + mention(op) +
                        (squeezes ? " after it." : " into it.");
  Value value = makeTranspose(
      rewriter, op->getLoc(),
      makeReshape(rewriter, reshaped.getLoc(), found->x, found->shape), axes);
  rewriter.replaceOp(op, value);
  return applied(value == found->x ? nullptr : value.getDefiningOp(), caption,
                 "With the Reshape first, one Transpose at most is needed.");
}

/// pick(convert(x))  ->  convert(pick(x))
Outcome pickFirst(Operation *op, Operation *convert, RewriterBase &rewriter) {
  if (auto refusal = refuseIfShared(convert, op))
    return *refusal;
  SmallVector<Value> operands(op->getOperands());
  operands[0] = convert->getOperand(0);
  return moveAhead(rewriter, op, convert, operands,
                   llvm::cast<TensorType>(op->getResult(0).getType())
                       .clone(getElementTypeOrSelf(operands[0])),
                   "Only the values that it picks are converted.");
}

Outcome gatherBeforeCast(tfl::GatherOp gather, RewriterBase &rewriter) {
  Value x = inputOf<tfl::CastOp>(gather.getParams());
  if (!x || !(isF32(x) || getElementTypeOrSelf(x).isSignlessInteger() ||
              getElementTypeOrSelf(x).isUnsignedInteger(8)))
    return NoMatch();
  return pickFirst(gather, gather.getParams().getDefiningOp(), rewriter);
}

int64_t knownElements(Value value) {
  Shape known = shapeOf(value);
  std::erase_if(known, ShapedType::isDynamic);
  return elementCount(known);
}

Outcome pickBeforeDequantize(Operation *op, RewriterBase &rewriter) {
  Operation *dequantize = madeBy<tfl::DequantizeOp>(op->getOperand(0));
  if (!dequantize || !isRanked(op->getResult(0)) ||
      !isQuantizedValue(dequantize->getOperand(0)))
    return NoMatch();
  auto type = dyn_cast<quant::UniformQuantizedType>(
      getElementTypeOrSelf(dequantize->getOperand(0)));
  if (!type || type.getStorageTypeIntegralWidth() < 8)
    return refuse(dequantize, "its input has several scales, or under 8 bits");
  if (knownElements(op->getResult(0)) >= knownElements(op->getOperand(0)))
    return refuse(op, "its result is no smaller than its input");
  return pickFirst(op, dequantize, rewriter);
}

} // namespace

Rewrite moveElementwiseAhead() {
  return Rewrite{"move-elementwise-ahead",
                 "Do elementwise work before values are rearranged"}
      .on<tfl::CeilOp, tfl::ExpOp, tfl::FloorOp, tfl::NegOp, tfl::ReluOp,
          tfl::Relu1Op, tfl::Relu6Op, tfl::RoundOp, tfl::TanhOp, tfl::SqrtOp,
          tfl::SquareOp, tfl::LogisticOp>(moveUnaryAhead)
      .on<tfl::AddOp, tfl::SubOp, tfl::MulOp, tfl::DivOp, tfl::FloorDivOp,
          tfl::FloorModOp, tfl::MinimumOp, tfl::MaximumOp, tfl::LessOp,
          tfl::LessEqualOp, tfl::GreaterOp, tfl::GreaterEqualOp>(
          moveBinaryAhead)
      .on<tfl::AddOp>(moveBiasAhead);
}

Rewrite pushTransposeDown() {
  return Rewrite{"push-transpose",
                 "Transpose the result of an elementwise op, not its operands"}
      .onAnyOp([](Operation *op, RewriterBase &rewriter) {
        return pushTranspose(op, rewriter, false);
      });
}

Rewrite reshapeBeforeTranspose() {
  return Rewrite{"reshape-before-transpose",
                 "Move a Transpose past a Squeeze, or a Reshape up to the next"}
      .on<tfl::SqueezeOp, tfl::TransposeOp>(reshapeFirst);
}

Rewrite castAfterGather() {
  return Rewrite{"cast-after-gather",
                 "Cast only the values that a Gather picks"}
      .on<tfl::GatherOp>(gatherBeforeCast);
}

Rewrite dequantizeLater() {
  return Rewrite{"dequantize-later",
                 "Dequantize only the values that a Gather or slice picks"}
      .on<tfl::GatherOp, tfl::SliceOp, tfl::StridedSliceOp>(
          pickBeforeDequantize);
}

} // namespace irscope
