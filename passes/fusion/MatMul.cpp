#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

using MatMul = tfl::BatchMatMulOp;

/// The x of which `value` is the transpose in its last two axes; else null.
Value beforeSwap(Value value) {
  Operation *op = value.getDefiningOp();
  Shape axes = permutationOf(op);
  return axes == lastTwoSwapped(axes.size()) &&
                 isQuantizedValue(value) == isQuantizedValue(op->getOperand(0))
             ? op->getOperand(0)
             : Value();
}

/// For reshape(transpose(x)): x, if all that the two do is to swap the last
/// two axes of x reshaped; else null.
Value beforeReshapedSwap(Value value) {
  Value moved = inputOf<tfl::ReshapeOp>(value);
  Shape axes = moved ? permutationOf(moved.getDefiningOp()) : Shape();
  if (axes.empty() || !hasFixedShape(value) || shapeOf(value).size() < 2)
    return {};
  Value x = moved.getDefiningOp()->getOperand(0);
  if (!hasFixedShape(x) ||
      getElementTypeOrSelf(x) != getElementTypeOrSelf(value))
    return {};
  size_t batch = 0;
  while (batch < axes.size() && axes[batch] == int64_t(batch))
    ++batch;
  if (batch == axes.size())
    return {};
  int64_t split = axes[batch];
  std::rotate(axes.begin() + batch, axes.end() - (split - batch), axes.end());
  ArrayRef<int64_t> from = shapeOf(x), to = shapeOf(value);
  return llvm::is_sorted(axes) &&
                 elementCount(from.drop_front(split)) == to.end()[-2] &&
                 elementCount(from.slice(batch, split - batch)) == to.back()
             ? x
             : Value();
}

Shape swapped(ArrayRef<int64_t> shape) {
  Shape result = shape;
  std::swap(result.back(), result.end()[-2]);
  return result;
}

/// `like` gives the name, and says how inputs are quantized on the fly.
Value makeMatMul(RewriterBase &rewriter, Operation *like, Type type, Value x,
                 Value y, bool adjX, bool adjY) {
  return MatMul::create(
      rewriter, like->getLoc(), type, x, y, rewriter.getBoolAttr(adjX),
      rewriter.getBoolAttr(adjY),
      like->getAttrOfType<BoolAttr>("asymmetric_quantize_inputs"));
}

bool suitsDense(MatMul op) {
  return isRanked(op.getX()) && shapeOf(op.getY()).size() == 2 &&
         (isF32(op.getOutput()) || isQuantizedValue(op.getOutput()));
}

Outcome replaceByDense(RewriterBase &rewriter, MatMul op, Value input,
                       Value weights, BoolAttr asymmetric) {
  Value none = tfl::NoValueOp::create(rewriter, rewriter.getUnknownLoc(), true);
  auto dense = tfl::FullyConnectedOp::create(
      rewriter, op.getLoc(), TypeRange(op.getType()), input, weights, none,
      "NONE", "DEFAULT", true, asymmetric);
  return replaceBy(rewriter, op, dense->getResult(0),
                   "Every row meets the same matrix, and a dense layer can "
                   "also take a bias and an activation.");
}

Outcome readSwapped(RewriterBase &rewriter, MatMul op, unsigned side,
                    Value source) {
  std::string caption =
      "Fused the transpose of an operand into " + mention(op) + ".";
  StringRef flag = side ? "adj_y" : "adj_x";
  absorbProducer(rewriter, op->getOpOperand(side), source);
  rewriter.modifyOpInPlace(
      op, [&] { op->setAttr(flag, rewriter.getBoolAttr(!flagOf(op, flag))); });
  return applied(op, caption, "It can read either operand transposed.");
}

Outcome fuseOperandSwap(MatMul op, RewriterBase &rewriter) {
  if (Value x = beforeSwap(op.getX()); x && !op.getAdjX())
    if (getElementTypeOrSelf(x) == getElementTypeOrSelf(op.getX()))
      return readSwapped(rewriter, op, 0, x);
  Value y = beforeSwap(op.getY());
  if (!y || op.getAdjY())
    return NoMatch();
  if (!op.getAdjX() && suitsDense(op) && hasFixedShape(y))
    return replaceByDense(rewriter, op, op.getX(), y,
                          op.getAsymmetricQuantizeInputsAttr());
  if (auto refusal = refuseIfShared(op.getY().getDefiningOp(), op))
    return *refusal;
  if (auto refusal = refuseIfRescales(op.getY().getDefiningOp()))
    return *refusal;
  return readSwapped(rewriter, op, 1, y);
}

Outcome fuseReshapedSwap(MatMul op, RewriterBase &rewriter, bool toDense) {
  Value source = beforeReshapedSwap(op.getY());
  if (!source || (toDense && op.getAdjY()))
    return NoMatch();
  Value y = makeReshape(rewriter, op.getY().getLoc(), source,
                        swapped(shapeOf(op.getY())));
  return toDense && !op.getAdjX() && suitsDense(op)
             ? replaceByDense(rewriter, op, op.getX(), y, {})
             : readSwapped(rewriter, op, 1, y);
}

/// (x yᵀ)ᵀ  ->  y xᵀ, also through Reshapes that add an axis of size 1.
Outcome fuseResultSwap(tfl::TransposeOp transpose, RewriterBase &rewriter) {
  Value product = beforeSwap(transpose), source;
  ArrayRef<int64_t> shape = shapeOf(transpose);
  if (permutationOf(transpose) == Shape{1, 2, 0} && shape.size() == 3 &&
      shape[0] == 1)
    product = inputOf<tfl::ReshapeOp>(transpose.getInput());
  auto op = product ? product.getDefiningOp<MatMul>() : MatMul();
  if (!op || !isF32(op.getX()) || !isF32(op.getY()) || !isF32(transpose))
    return NoMatch();
  if (product != transpose.getInput()) {
    source = beforeReshapedSwap(op.getY());
    if (!source || op.getAdjY() ||
        shapeOf(product) != ArrayRef(Shape{shape[2], shape[1]}))
      return NoMatch();
  } else if (op.getAdjX() || !op.getAdjY()) {
    return NoMatch();
  }
  if (auto refusal =
          refuseIfShared(op, source ? transpose.getInput().getDefiningOp()
                                    : transpose.getOperation()))
    return *refusal;
  Value first = source ? makeReshape(rewriter, op.getY().getLoc(), source,
                                     {1, shape[1], shapeOf(op.getY())[0]})
                       : op.getY();
  return replaceBy(rewriter, transpose,
                   makeMatMul(rewriter, op, transpose.getType(), first,
                              op.getX(), false, !op.getAdjX()),
                   "Swapping a product's operands transposes its result.");
}

/// reshape(matmul(reshape(x), y))  ->  matmul(x, y), when y is one matrix.
Outcome fuseReshapesAround(tfl::ReshapeOp last, RewriterBase &rewriter) {
  auto op = last.getInput().getDefiningOp<MatMul>();
  Value x = op ? inputOf<tfl::ReshapeOp>(op.getX()) : Value();
  if (!x || op.getAdjX() || !hasFixedShape(x) || !hasFixedShape(op.getX()) ||
      !hasFixedShape(last) || !hasFixedShape(op))
    return NoMatch();
  ArrayRef<int64_t> in = shapeOf(x), rows = shapeOf(op.getX()),
                    y = shapeOf(op.getY()), out = shapeOf(last);
  if (in.size() < y.size() || in.size() > 5 || rows.size() != y.size() ||
      out.empty() ||
      (y.size() != 2 && (y.size() != 3 || y[0] != 1 || in[0] != 1)))
    return NoMatch();
  bool sameRows = in.back() == rows.back();
  bool restores = sameRows && in.drop_back() == out.drop_back() &&
                  out.back() == shapeOf(op).back();
  bool oneBatch = y.size() == 2 && in.size() > 2 && in[0] == 1 &&
                  in[1] == rows[0] && out.size() > 2 && out[0] == 1 &&
                  out[1] == rows[0] && (out.size() == 3 || in.size() == 3);
  if (!restores && !oneBatch)
    return NoMatch();
  for (auto refusal : {refuseIfShared(op, last), refuseIfRescales(last),
                       refuseIfRescales(op.getX().getDefiningOp())})
    if (refusal)
      return *refusal;

  if (!restores)
    x = makeReshape(rewriter, op.getX().getLoc(), x, {1, rows[0], rows[1]});
  Shape shape = shapeOf(x);
  shape.back() = shapeOf(op).back();
  Value product = makeMatMul(rewriter, op, withShape(op, shape), x, op.getY(),
                             false, op.getAdjY());
  std::string caption = "Fused a Reshape into " + mention(op) + ".";
  if (product.getType() == last.getType())
    rewriter.replaceOp(last, product);
  else
    rewriter.modifyOpInPlace(last,
                             [&] { last.getInputMutable().set(product); });
  return applied(product.getDefiningOp(), caption,
                 "It takes leading axes as a batch by itself.");
}

/// c x  ->  (xᵀ cᵀ)ᵀ for a constant column c.
Outcome swapColumn(MatMul op, RewriterBase &rewriter) {
  ArrayRef<int64_t> column = shapeOf(op.getX());
  if (!constantAttr(op.getX()) || constantAttr(op.getY()) || op.getAdjX() ||
      op.getAdjY() || column.size() != 2 || column[1] != 1 ||
      shapeOf(op).size() != 2 || !isF32(op.getX()) || !isF32(op.getY()))
    return NoMatch();
  Value product = makeMatMul(rewriter, op, withShape(op, swapped(shapeOf(op))),
                             op.getY(), op.getX(), true, true);
  return replaceBy(rewriter, op,
                   makeTranspose(rewriter, op.getLoc(), product, {1, 0}),
                   "The product before it has the constant on the right, where "
                   "TFLite expects weights.");
}

/// Whether `value` is a constant, perhaps reshaped, quantized or dequantized.
bool isWeights(Value value) {
  for (int depth = 0; value && depth < 4; ++depth) {
    if (constantAttr(value))
      return true;
    value = inputOf<tfl::ReshapeOp, tfl::DequantizeOp, tfl::QuantizeOp>(value);
  }
  return false;
}

Outcome convertToDense(MatMul op, RewriterBase &rewriter) {
  auto stored = dyn_cast<quant::QuantizedType>(getElementTypeOrSelf(op.getY()));
  if (!isWeights(op.getY()) && !(stored && stored.isSigned() &&
                                 stored.getStorageTypeIntegralWidth() <= 8))
    return NoMatch();
  if (!suitsDense(op))
    return refuse(op, "its weights are not one matrix of floats or quantized "
                      "numbers");
  auto swapIf = [&](bool swaps, Value value) {
    return swaps ? makeTranspose(rewriter, value.getLoc(), value,
                                 lastTwoSwapped(shapeOf(value).size()))
                 : value;
  };
  Value input = swapIf(op.getAdjX(), op.getX());
  return replaceByDense(rewriter, op, input, swapIf(!op.getAdjY(), op.getY()),
                        flagOf(op, "asymmetric_quantize_inputs")
                            ? op.getAsymmetricQuantizeInputsAttr()
                            : BoolAttr());
}

/// A row of ones times y  ->  the sums of y's columns.
Outcome convertToSum(MatMul op, RewriterBase &rewriter) {
  Shape sums = shapeOf(op.getY());
  if (sums.size() < 2 || op.getAdjY() || numberIn(op.getX()) != 1)
    return NoMatch();
  sums.end()[-2] = 1;
  if (op.getType() != withShape(op.getY(), sums))
    return NoMatch();
  Value axis = tfl::ConstOp::create(
      rewriter, rewriter.getUnknownLoc(),
      rewriter.getI32TensorAttr({int32_t(sums.size()) - 2}));
  return replaceBy(
      rewriter, op, "sum", {op.getY(), axis},
      "A row of ones adds up each column.",
      rewriter.getNamedAttr("keep_dims", rewriter.getBoolAttr(true)));
}

bool isBareProduct(tfl::FullyConnectedOp dense) {
  return dense && dense->getNumResults() == 1 && isAbsent(dense.getBias()) &&
         activationOf(dense) == "NONE" && isF32(dense.getInput()) &&
         isF32(dense.getFilter()) && shapeOf(dense.getFilter()).size() == 2 &&
         shapeOf(dense.getInput()).size() >= 2 &&
         shapeOf(dense.getInput()).back() == shapeOf(dense.getFilter())[1] &&
         shapeOf(dense.getInput()).size() == shapeOf(dense.getResult(0)).size();
}

/// dense(x, yᵀ)  ->  x y, unless y comes from weights.
Outcome convertFromDense(tfl::FullyConnectedOp dense, RewriterBase &rewriter) {
  Value y = beforeSwap(dense.getFilter());
  if (!y || isWeights(y))
    return NoMatch();
  if (isAbsent(dense.getBias()) && activationOf(dense) != "NONE")
    return refuseToFollowConverter(dense, "make a matrix product of it",
                                   "loses its " +
                                       activationTitle(activationOf(dense)));
  if (!isBareProduct(dense))
    return NoMatch();
  Value source = y;
  while (Operation *op = madeBy<tfl::ReshapeOp, tfl::SplitOp>(source))
    source = op->getOperand(isa<tfl::SplitOp>(op));
  if (madeBy<tfl::DequantizeOp>(source))
    return NoMatch();
  return replaceBy(rewriter, dense,
                   makeMatMul(rewriter, dense, dense.getType(0),
                              dense.getInput(), y, false, false),
                   "Its weights are computed, and now need no transpose.");
}

/// dense(xᵀ, w)ᵀ y  ->  (w x) y
Outcome convertOperandFromDense(MatMul op, RewriterBase &rewriter) {
  auto dense = op.getX().getDefiningOp<tfl::FullyConnectedOp>();
  Value x = isBareProduct(dense) ? beforeSwap(dense.getInput()) : Value();
  if (!x || !op.getAdjX() || !dense->hasOneUse())
    return NoMatch();
  return readSwapped(
      rewriter, op, 0,
      makeMatMul(rewriter, dense,
                 withShape(op.getX(), swapped(shapeOf(op.getX()))),
                 dense.getFilter(), x, false, false));
}

} // namespace

Rewrite fuseMatMulTranspose() {
  return Rewrite{"fuse-matmul-transpose",
                 "Fuse a Transpose into a matrix product"}
      .on<MatMul>(fuseOperandSwap)
      .on<tfl::TransposeOp>(fuseResultSwap);
}

Rewrite fuseMatMulReshapedTranspose(bool toDense) {
  return Rewrite{"fuse-matmul-reshaped-transpose",
                 "Fuse a Transpose into a matrix product, past a Reshape"}
      .on<MatMul>([toDense](MatMul op, RewriterBase &rewriter) {
        return fuseReshapedSwap(op, rewriter, toDense);
      });
}

Rewrite fuseMatMulReshape() {
  return Rewrite{"fuse-matmul-reshape",
                 "Fuse the Reshapes around a matrix product into it"}
      .on<tfl::ReshapeOp>(fuseReshapesAround);
}

Rewrite swapMatMulOperands() {
  return Rewrite{"swap-matmul-operands",
                 "Put a constant column on the right of a matrix product"}
      .on<MatMul>(swapColumn);
}

Rewrite matMulToDense() {
  return Rewrite{"matmul-to-dense",
                 "Use a dense layer for a product with constant weights"}
      .on<MatMul>(convertToDense);
}

Rewrite matMulToSum() {
  return Rewrite{"matmul-to-sum", "Use a Sum for a product with a row of ones"}
      .on<MatMul>(convertToSum);
}

Rewrite denseToMatMul() {
  return Rewrite{"dense-to-matmul",
                 "Use a matrix product where a dense layer needs a Transpose"}
      .on<tfl::FullyConnectedOp>(convertFromDense)
      .on<MatMul>(convertOperandFromDense);
}

} // namespace irscope
