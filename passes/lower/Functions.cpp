// Pointwise functions that TFLite has no op for.

#include "model/dialect/common/Names.h"
#include "model/dialect/tf/TfOps.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

using namespace mlir;

namespace irscope::lower {
namespace {

/// Writes a function of an op's first operand in tfl ops.
struct Formula : Draft {
  explicit Formula(Operation *op) : Draft(op), x(op->getOperand(0)) {}

  Value number(double value) { return Draft::number(value, x); }
  Value arithmetic(StringRef kind, Value lhs, Value rhs) {
    return helper(kind, {lhs, rhs}, noActivation());
  }
  void finish(StringRef kind, Value lhs, Value rhs) {
    main(kind, {lhs, rhs}, noActivation());
  }

  Value x;
};

auto as(StringLiteral spelling, void (*write)(Formula &, Operation *)) {
  return [=](Operation *op, RewriterBase &rewriter) -> Outcome {
    Type element = typeOf(op->getOperand(0)).getElementType();
    bool integer = element.isInteger(32) || element.isInteger(64);
    if (isa<tf::ReluOp>(op) && !integer)
      return NoMatch();
    if (!isa<tf::SizeOp>(op) && (!integer || isa<tf::SeluOp>(op)))
      if (auto refusal = refuseUnlessFloat(op, op->getOperand(0)))
        return *refusal;
    Formula formula(op);
    write(formula, op);
    return formula.commit(rewriter,
                          "Expanded " + mention(op) + " into " + spelling + ".",
                          "TFLite has no single op for it.");
  };
}

void clip(Formula &f, Operation *op) {
  f.main("tfl.maximum", {f.helper("tfl.minimum", {f.x, op->getOperand(2)}),
                         op->getOperand(1)});
}

void reciprocal(Formula &f, Operation *) {
  f.finish("tfl.div", f.number(1), f.x);
}

void integerRelu(Formula &f, Operation *) {
  f.main("tfl.maximum", {f.x, f.number(0)});
}

void selu(Formula &f, Operation *) {
  constexpr double scale = 1.0507009873554805, alpha = 1.6732632423543772;
  // Not an Elu, which has neither a reference kernel nor a quantized one.
  Value below = f.arithmetic(
      "tfl.sub",
      f.helper("tfl.exp", f.helper("tfl.minimum", {f.x, f.number(0)})),
      f.number(1));
  f.finish("tfl.add",
           f.helper("tfl.relu", f.arithmetic("tfl.mul", f.x, f.number(scale))),
           f.arithmetic("tfl.mul", below, f.number(scale * alpha)));
}

// The converter's log(exp(x) + 1) overflows from x = 89 on.
void softplus(Formula &f, Operation *) {
  Value small =
      f.helper("tfl.exp", f.helper("tfl.neg", f.helper("tfl.abs", f.x)));
  Value rest = f.helper("tfl.log", f.arithmetic("tfl.add", small, f.number(1)));
  f.finish("tfl.add", f.helper("tfl.relu", f.x), rest);
}

void softsign(Formula &f, Operation *) {
  Value magnitude = f.helper("tfl.abs", f.x);
  f.finish("tfl.div", f.x, f.arithmetic("tfl.add", magnitude, f.number(1)));
}

void logOfSuccessor(Formula &f, Operation *) {
  f.main("tfl.log", f.arithmetic("tfl.add", f.x, f.number(1)));
}

void expLessOne(Formula &f, Operation *) {
  f.finish("tfl.sub", f.helper("tfl.exp", f.x), f.number(1));
}

void sigmoidGradient(Formula &f, Operation *op) {
  Value rest =
      f.helper("tfl.sub", {f.number(1), f.x}, f.noActivation(), f.x.getType());
  f.finish("tfl.mul", op->getOperand(1), f.arithmetic("tfl.mul", f.x, rest));
}

void safeQuotient(Formula &f, Operation *op) {
  Value zero = f.number(0), y = op->getOperand(1);
  Value isZero = f.giving(Builder(op).getI1Type(), "tf.Equal", {y, zero});
  f.main("tf.SelectV2", {isZero, zero, f.helper("tf.Div", {f.x, y})});
}

void ones(Formula &f, Operation *) {
  f.main("tfl.fill", {f.shapeOf(f.x), f.number(1)});
}

void size(Formula &f, Operation *op) {
  unsigned bits =
      typeOf(op->getResult(0)).getElementType().isInteger(64) ? 64 : 32;
  f.main("tf.Prod", {f.shapeOf(f.x, bits), f.integers({0}, "axis")});
}

} // namespace

Rewrite expandFunction() {
  return Rewrite{"expand-function",
                 "Spell out a function that TFLite lacks in ops that it has"}
      .on<tf::ClipByValueOp>(as("max(min(x, high), low)", clip))
      .on<tf::DivNoNanOp>(as("y == 0 ? 0 : x / y", safeQuotient))
      .on<tf::Expm1Op>(as("exp(x) - 1", expLessOne))
      .on<tf::Log1pOp>(as("log(x + 1)", logOfSuccessor))
      .on<tf::OnesLikeOp>(as("a Fill", ones))
      .on<tf::SigmoidGradOp>(as("dy y (1 - y)", sigmoidGradient))
      .on<tf::SizeOp>(as("the product of its input's sizes", size))
      .on<tf::ReciprocalOp>(as("1 / x", reciprocal))
      .on<tf::ReluOp>(as("max(x, 0)", integerRelu))
      .on<tf::SeluOp>(as("relu(1.05 x) + 1.76 (exp(min(x, 0)) - 1)", selu))
      .on<tf::SoftplusOp>(as("relu(x) + log(exp(-|x|) + 1)", softplus))
      .on<tf::SoftsignOp>(as("x / (|x| + 1)", softsign));
}

} // namespace irscope::lower
