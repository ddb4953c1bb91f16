#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Parts.h"
#include "passes/fusion/Rewrites.h"

#include "mlir/IR/TypeUtilities.h"

#include <limits>

using namespace mlir;

namespace irscope {
namespace {

bool reducesLastAxis(Operation *op) {
  Value input = op->getOperand(0);
  return axesOf(op->getOperand(1), input) ==
         Shape{int64_t(shapeOf(input).size()) - 1};
}

/// Whether broadcasting `value` gives each row of `x` a number of its own.
bool hasOneForEachRow(Value value, Value x) {
  ArrayRef<int64_t> shape = shapeOf(value), rows = shapeOf(x);
  return isRanked(value) && !rows.empty() &&
         (shape.empty()
              ? rows.size() == 1
              : shape.back() == 1 && shape.drop_back() == rows.drop_back());
}

Value beforeReshape(Value value) {
  Value input = inputOf<tfl::ReshapeOp>(value);
  return input ? input : value;
}

/// The x of which `value` is the `Reduce` of each row, ready to broadcast.
/// With `reduced`, `value` is a function of that, and only gives the shape.
template <class Reduce> Value rowsReducedBy(Value value, Value reduced = {}) {
  reduced = beforeReshape(reduced ? reduced : value);
  if (auto floor = ByConstant::of(madeBy<tfl::MaximumOp>(reduced));
      floor && std::is_same_v<Reduce, tfl::ReduceMaxOp> &&
      floor->keepsShape() &&
      numberIn(floor->constant->get()).value_or(0) <=
          std::numeric_limits<float>::lowest())
    reduced = floor->input;
  Operation *op = madeBy<Reduce>(reduced);
  return op && isF32(value) && reducesLastAxis(op) &&
                 hasOneForEachRow(value, op->getOperand(0))
             ? op->getOperand(0)
             : Value();
}

/// The x of x − max(x); else null.
Value beforeShift(Value value) {
  Operation *sub = madeBy<tfl::SubOp>(value);
  return sub && rowsReducedBy<tfl::ReduceMaxOp>(sub->getOperand(1)) ==
                     sub->getOperand(0)
             ? sub->getOperand(0)
             : Value();
}

/// exp(x) / sum(exp(x))  ->  softmax(x)
Outcome recognizeSoftmax(tfl::DivOp div, RewriterBase &rewriter) {
  Value x = inputOf<tfl::ExpOp>(div.getLhs());
  if (!x || activationOf(div) != "NONE" ||
      rowsReducedBy<tfl::SumOp>(div.getRhs()) != div.getLhs())
    return NoMatch();
  if (auto refusal = refuseIfShared(div.getRhs().getDefiningOp(), div))
    return *refusal;
  return replaceBy(rewriter, div, "softmax", x,
                   "The ops up to it divide exp(x) by its sum over each row.",
                   rewriter.getNamedAttr("beta", rewriter.getF32FloatAttr(1)));
}

/// x − log(sum(exp(x)))  ->  log_softmax(x)
Outcome recognizeLogSoftmax(tfl::SubOp sub, RewriterBase &rewriter) {
  Value total = inputOf<tfl::LogOp>(beforeReshape(sub.getRhs()));
  if (!total || activationOf(sub) != "NONE" ||
      inputOf<tfl::ExpOp>(rowsReducedBy<tfl::SumOp>(sub.getRhs(), total)) !=
          sub.getLhs())
    return NoMatch();
  if (auto refusal = refuseIfShared(sub.getRhs().getDefiningOp(), sub))
    return *refusal;
  return replaceBy(rewriter, sub, "log_softmax", sub.getLhs(),
                   "The ops up to it spell out x − log(sum(exp(x))).");
}

Outcome dropShift(Operation *softmax, RewriterBase &rewriter) {
  Value x = beforeShift(softmax->getOperand(0));
  if (!x)
    return NoMatch();
  std::string caption = "Fused " +
                        mention(softmax->getOperand(0).getDefiningOp()) +
                        " into " + mention(softmax) + ".";
  absorbProducer(rewriter, softmax->getOpOperand(0), x);
  return applied(softmax, caption,
                 "A softmax subtracts each row's maximum by itself.");
}

Outcome skipSoftmax(Operation *arg, RewriterBase &rewriter) {
  Operation *softmax =
      madeBy<tfl::SoftmaxOp, tfl::LogSoftmaxOp>(arg->getOperand(0));
  if (!softmax || !isF32(softmax->getOperand(0)))
    return NoMatch();
  if (!reducesLastAxis(arg))
    return refuse(arg, "it compares across the rows of " + mention(softmax));
  if (auto scaled = dyn_cast<tfl::SoftmaxOp>(softmax);
      scaled && !(scaled.getBeta().convertToFloat() > 0))
    return refuse(softmax, mention(softmax) + "'s beta is not positive");
  if (auto refusal = refuseIfShared(softmax, arg))
    return *refusal;
  std::string caption = "Removed " + mention(softmax) + ".";
  absorbProducer(rewriter, arg->getOpOperand(0), softmax->getOperand(0));
  return applied(arg, caption,
                 "It keeps each row's order, which is all that " +
                     mention(arg) + " looks at.");
}

bool isSquareOf(Value value, Value x) {
  Operation *mul = madeBy<tfl::MulOp>(value);
  return inputOf<tfl::SquareOp>(value) == x ||
         (mul && mul->getOperand(0) == x && mul->getOperand(1) == x);
}

/// x / sqrt(sum(x²)), x × rsqrt(sum(x²))  ->  l2_normalization(x)
Outcome recognizeL2(Operation *op, RewriterBase &rewriter) {
  // TFLite's kernel divides by no less than 1e-6.
  constexpr double kLargestEpsilon = 1.001e-12, kConvertersLargest = 1e-3;
  bool divides = isa<tfl::DivOp>(op);
  for (unsigned side = 0; side < (divides ? 1 : 2); ++side) {
    Value x = op->getOperand(side), scale = op->getOperand(1 - side);
    Value root = beforeReshape(scale);
    auto outer = ByConstant::of(madeBy<tfl::AddOp, tfl::MaximumOp>(root));
    root = outer ? outer->input : root;
    Value total =
        divides ? inputOf<tfl::SqrtOp>(root) : inputOf<tfl::RsqrtOp>(root);
    auto guard = ByConstant::of(madeBy<tfl::AddOp, tfl::MaximumOp>(total));
    Operation *sum = madeBy<tfl::SumOp>(guard ? guard->input : total);
    if (!sum || !isF32(x) || !isSquareOf(sum->getOperand(0), x) ||
        shapeOf(x).size() > 4 || activationOf(op) != "NONE")
      continue;
    if (!reducesLastAxis(sum) && !shapeOf(x).empty() &&
        axesOf(sum->getOperand(1), x).size() == shapeOf(x).size())
      return refuseToFollowConverter(
          op, "make an L2Normalization of it",
          "normalizes each row and not the whole tensor");
    if (!reducesLastAxis(sum) || !hasOneForEachRow(scale, x))
      continue;
    for (const std::optional<ByConstant> &each : {guard, outer}) {
      double epsilon =
          each ? std::abs(numberIn(each->constant->get()).value_or(1)) : 0;
      bool isLength = divides && each && each->input == root;
      if ((isLength ? epsilon * epsilon : epsilon) > kLargestEpsilon)
        return refuse(
            each->op,
            Twine("its epsilon is over the 1e-12 of TFLite's "
                  "L2Normalization, so short rows would come out larger") +
                (epsilon < kConvertersLargest
                     ? "; the converter would fuse it anyway"
                     : ""),
            true);
    }
    return replaceBy(rewriter, op, "l2_normalization", x,
                     "The ops up to it divide each row by its length.");
  }
  return NoMatch();
}

} // namespace

Rewrite fuseSoftmax() {
  return Rewrite{"fuse-softmax",
                 "Make one op of a softmax or log-softmax spelt out"}
      .on<tfl::DivOp>(recognizeSoftmax)
      .on<tfl::SubOp>(recognizeLogSoftmax)
      .on<tfl::SoftmaxOp, tfl::LogSoftmaxOp>(dropShift);
}

Rewrite removeSoftmaxBeforeArg() {
  return Rewrite{"remove-softmax-before-arg",
                 "Remove a softmax that only an ArgMax or ArgMin reads"}
      .on<tfl::ArgMaxOp, tfl::ArgMinOp>(skipSoftmax);
}

Rewrite fuseL2Normalization() {
  return Rewrite{"fuse-l2-normalization",
                 "Make one op of an L2 normalization spelt out"}
      .on<tfl::MulOp, tfl::DivOp>(recognizeL2);
}

} // namespace irscope
