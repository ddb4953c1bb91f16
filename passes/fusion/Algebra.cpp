#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

Outcome simplifyPow(tfl::PowOp pow, RewriterBase &rewriter) {
  Value x = pow.getLhs();
  if (!isF32(x))
    return NoMatch();
  if (operandBeside(pow, 1))
    return bypass(pow, x, rewriter, "An exponent of 1 changes nothing.");
  if (operandBeside(pow, 2))
    return replaceBy(rewriter, pow, "mul", {x, x}, "Its exponent is 2.");
  if (operandBeside(pow, 0.5))
    return replaceBy(rewriter, pow, "sqrt", x, "Its exponent is ½.");
  if (operandBeside(pow, -0.5))
    return replaceBy(rewriter, pow, "rsqrt", x, "Its exponent is −½.");
  return NoMatch();
}

bool isComputedZero(Value value) {
  Operation *sub = madeBy<tfl::SubOp>(value);
  return madeBy<tfl::ZerosLikeOp>(value) ||
         (sub && sub->getOperand(0) == sub->getOperand(1));
}

Outcome dropComputedZero(Operation *op, RewriterBase &rewriter) {
  for (unsigned side : {1, 0}) {
    Value x = op->getOperand(1 - side);
    if (!isComputedZero(op->getOperand(side)) || isQuantizedValue(x))
      continue;
    if (activationOf(op) != "NONE")
      return refuse(op, "it also applies " + activationTitle(activationOf(op)));
    bool isLikeX = op->getOperand(side).getDefiningOp()->getOperand(0) == x;
    if (!(hasFixedShape(x) || isLikeX) ||
        x.getType() != op->getResult(0).getType())
      return refuse(op, "it may also change the tensor's shape");
    if (side == 0 && isa<tfl::SubOp>(op))
      return replaceBy(rewriter, op, "neg", x, "It subtracts from 0.");
    return bypass(op, x, rewriter, "Its other operand is always 0.");
  }
  return NoMatch();
}

/// (x + a) + b  ->  x + (a + b)
Outcome mergeOffsets(tfl::AddOp add, RewriterBase &rewriter) {
  std::optional<ByConstant> outer = ByConstant::of(add);
  std::optional<ByConstant> inner =
      ByConstant::of(outer ? madeBy<tfl::AddOp>(outer->input) : nullptr);
  if (!inner || isQuantizedValue(add) || !isRanked(add) ||
      shapeOf(add).size() > 4)
    return NoMatch();
  Value a = inner->constant->get(), b = outer->constant->get();
  std::optional<Shape> shape = broadcastOf(shapeOf(a), shapeOf(b));
  if (!shape)
    return NoMatch();
  if (auto refusal = refuseIfShared(inner->op, add))
    return *refusal;
  std::string caption =
      "Merged " + mention(inner->op) + " into " + mention(add) + ".";
  Value sum = make(rewriter, "add", b.getLoc(), withShape(b, *shape), {a, b});
  rewriter.modifyOpInPlace(add, [&] { add->setOperands({inner->input, sum}); });
  return applied(add, caption, "The two constants can be added beforehand.");
}

Outcome simplifySelect(Operation *op, RewriterBase &rewriter) {
  Value condition = op->getOperand(0), result = op->getResult(0);
  if (std::optional<double> known = numberIn(condition);
      known && hasFixedShape(result))
    return bypass(op, op->getOperand(*known != 0 ? 1 : 2), rewriter,
                  "Its condition is constant.");
  if (isa<tfl::SelectV2Op>(op) && numberIn(condition) &&
      op->getOperand(numberIn(condition) != 0 ? 1 : 2).getType() ==
          result.getType())
    return refuseToFollowConverter(op, "remove it for its constant condition",
                                   "is wrong if an open size is broadcast");
  if (Value opposite = inputOf<tfl::LogicalNotOp>(condition)) {
    rewriter.modifyOpInPlace(op, [&] {
      op->setOperands({opposite, op->getOperand(2), op->getOperand(1)});
    });
    return applied(op, "Swapped the choices of " + mention(op) + ".",
                   "Its condition now needs no negation.");
  }
  std::optional<double> yes = numberIn(op->getOperand(1)),
                        no = numberIn(op->getOperand(2));
  if (!yes || !no || yes == no || !hasFixedShape(result) ||
      condition.getType() != result.getType())
    return NoMatch();
  return *yes != 0
             ? bypass(op, condition, rewriter, "It repeats its condition.")
             : replaceBy(rewriter, op, "logical_not", condition,
                         "It gives the opposite of its condition.");
}

Outcome simplifyAndOr(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> logic = ByConstant::of(op);
  std::optional<double> known =
      logic ? numberIn(logic->constant->get()) : std::nullopt;
  if (!known)
    return NoMatch();
  if ((*known != 0) != isa<tfl::LogicalAndOp>(op))
    return bypass(op, logic->constant->get(), rewriter,
                  "Its constant settles the result.");
  return bypass(op, logic->keepsShape() ? logic->input : Value(), rewriter,
                "Its constant changes nothing.");
}

bool compares(Operation *op, double a, double b) {
  return a < b   ? isa<tfl::LessOp, tfl::LessEqualOp, tfl::NotEqualOp>(op)
         : a > b ? isa<tfl::GreaterOp, tfl::GreaterEqualOp, tfl::NotEqualOp>(op)
                 : isa<tfl::LessEqualOp, tfl::GreaterEqualOp, tfl::EqualOp>(op);
}

/// A boolean, cast to a number and compared with a constant.
Outcome simplifyComparison(Operation *op, RewriterBase &rewriter) {
  std::optional<ByConstant> test = ByConstant::of(op);
  Value flag = test ? inputOf<tfl::CastOp>(test->input) : Value();
  std::optional<double> bound =
      flag ? numberIn(test->constant->get()) : std::nullopt;
  if (!bound || std::isnan(*bound) || !test->keepsShape() ||
      !getElementTypeOrSelf(flag).isInteger(1) ||
      flag.getType() != op->getResult(0).getType())
    return NoMatch();
  auto resultFor = [&](double value) {
    return test->constantIsFirst() ? compares(op, *bound, value)
                                   : compares(op, value, *bound);
  };
  if (resultFor(0) != resultFor(1))
    return resultFor(1) ? bypass(op, flag, rewriter,
                                 "It gives back the boolean that was cast.")
                        : replaceBy(rewriter, op, "logical_not", flag,
                                    "It negates the boolean that was cast.");
  // TFLite has no ZerosLike of booleans, so a constant is better if it fits.
  if (hasFixedShape(flag))
    return bypass(
        op,
        tfl::ConstOp::create(
            rewriter, op->getLoc(),
            DenseElementsAttr::get(llvm::cast<ShapedType>(flag.getType()),
                                   resultFor(0))),
        rewriter, "Its result is the same for true and false.");
  return refuse(op, "its result is constant, but of no fixed shape");
}

Outcome dropIdleReduction(Operation *op, RewriterBase &rewriter) {
  Value x = op->getOperand(0);
  Shape axes = axesOf(op->getOperand(1), x);
  bool isIdle = hasFixedShape(x) ||
                (!axes.empty() && llvm::all_of(axes, [&](int64_t axis) {
                  return shapeOf(x)[axis] == 1;
                }));
  return bypass(op, isIdle ? x : Value(), rewriter,
                "It reduces only axes of size 1.");
}

Outcome dropIdleCumsum(tfl::CumsumOp op, RewriterBase &rewriter) {
  Shape axis = axesOf(op.getAxis(), op.getInput());
  if (op.getExclusive() || axis.size() != 1 ||
      shapeOf(op.getInput())[axis[0]] != 1)
    return NoMatch();
  return bypass(op, op.getInput(), rewriter, "Its axis has size 1.");
}

Outcome dropIdleRelu(tfl::ReluOp relu, RewriterBase &rewriter) {
  Value x = relu->getOperand(0);
  return bypass(relu, madeBy<tfl::SquaredDifferenceOp>(x) ? x : Value(),
                rewriter, "A square is never negative.");
}

Outcome dropRequantize(tfl::QuantizeOp op, RewriterBase &rewriter) {
  return bypass(op, inputOf<tfl::DequantizeOp>(op.getInput()), rewriter,
                "It gives back the numbers that were dequantized.");
}

} // namespace

Rewrite simplifyPower() {
  return Rewrite{"simplify-power", "Use a cheaper op for a power of 1, 2 or ±½"}
      .on<tfl::PowOp>(simplifyPow);
}

Rewrite removeComputedZero() {
  return Rewrite{"remove-computed-zero",
                 "Stop adding a tensor that is always 0"}
      .on<tfl::AddOp, tfl::SubOp>(dropComputedZero);
}

Rewrite mergeAdds() {
  return Rewrite{"merge-adds", "Merge two additions of constants in a row"}
      .on<tfl::AddOp>(mergeOffsets);
}

Rewrite simplifyLogic() {
  return Rewrite{"simplify-logic",
                 "Simplify selections, comparisons and logic with constants"}
      .on<tfl::SelectOp, tfl::SelectV2Op>(simplifySelect)
      .on<tfl::LogicalAndOp, tfl::LogicalOrOp>(simplifyAndOr)
      .on<tfl::EqualOp, tfl::NotEqualOp, tfl::LessOp, tfl::LessEqualOp,
          tfl::GreaterOp, tfl::GreaterEqualOp>(simplifyComparison);
}

Rewrite removeIdleMath() {
  return Rewrite{"remove-idle-math",
                 "Remove a reduction or a ReLU that changes no value"}
      .on<tfl::ReduceAnyOp, tfl::ReduceAllOp, tfl::ReduceMinOp,
          tfl::ReduceMaxOp, tfl::MeanOp, tfl::SumOp, tfl::ReduceProdOp>(
          dropIdleReduction)
      .on<tfl::CumsumOp>(dropIdleCumsum)
      .on<tfl::ReluOp>(dropIdleRelu);
}

Rewrite removeRequantize() {
  return Rewrite{"remove-requantize",
                 "Remove a Quantize that undoes a Dequantize"}
      .on<tfl::QuantizeOp>(dropRequantize);
}

} // namespace irscope
