#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/tfgraph/Calls.h"
#include "passes/quant/Casts.h"
#include "passes/rewrite/Editor.h"
#include "passes/rewrite/Recorder.h"
#include "passes/tfquant/Bodies.h"
#include "passes/tfquant/Casts.h"
#include "passes/tfquant/Phases.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

constexpr StringLiteral kQuantizeCall = "quantize-call";

Value integersBehind(Value operand) {
  return operand.getDefiningOp<DCast>().getArg();
}

Outcome quantizeCall(Operation *call, func::FuncOp composite,
                     RewriterBase &rewriter) {
  const LayerKind &kind = *kindOfCall(call);
  SmallVector<OpOperand *> inputs = floatOperands(call);
  Value result = call->getResult(0);
  if (inputs.empty() || !isFloatTensor(result))
    return NoMatch();
  for (OpOperand *use : inputs)
    if (!inputScale(use->get()))
      return refuse(call, mentionValue(use->get()) + " has no scale");
  // A gather's function dequantizes the rows that it picks.
  QCast output = kind.is("gather") ? nullptr : castAfter(result);
  if (!kind.is("gather") && !resultScale(result))
    return refuse(call, mentionValue(result) + " has no scale");
  auto operands = llvm::map_to_vector(call->getOperands(), [](Value operand) {
    return inputScale(operand) ? integersBehind(operand) : operand;
  });
  if (std::string obstacle = obstacleToIntegers(
          call, composite, operands, output ? output.getResult() : result);
      !obstacle.empty())
    return refuse(call, obstacle);

  rewriter.modifyOpInPlace(call, [&] {
    call->setOperands(operands);
    if (output)
      result.setType(output.getType());
  });
  if (output)
    rewriter.replaceOp(output, result);
  return applied(call, "Made " + mention(call) + " read integers.",
                 "The call takes in the casts around it. Its function is still "
                 "the float one.");
}

/// Whether the op's integers come from or go to an op that has integers.
bool touchesIntegers(Operation *op) {
  auto hasIntegers = [](Operation *other) {
    return kindOfCall(other) || isa_and_nonnull<SCast>(other);
  };
  QCast output = castAfter(op->getResult(0));
  return (output && llvm::any_of(output->getUsers(), hasIntegers)) ||
         llvm::any_of(floatOperands(op), [&](OpOperand *use) {
           return hasIntegers(integersBehind(use->get()).getDefiningOp());
         });
}

/// TensorFlow has no AvgPool of integers.
Value averageInFloat(RewriterBase &rewriter, Operation *pool, Value stored) {
  Value result = pool->getResult(0);
  Type integer = llvm::cast<TensorType>(stored.getType()).getElementType();
  BoolAttr rounds = rewriter.getBoolAttr(false);
  Value wide = tf::CastOp::create(rewriter, namedAfter(result, "Widen"),
                                  withElement(stored, rewriter.getF32Type()),
                                  stored, rounds);
  Operation *average = rewriter.clone(*pool);
  average->setOperand(0, wide);
  // Its values are in other units now, so it must not pass for the original.
  average->setLoc(namedAfter(result, "Steps"));
  Editor::startAfresh(rewriter);
  Value whole = tf::RoundOp::create(rewriter, namedAfter(result, "Round"),
                                    result.getType(), average->getResult(0));
  return tf::CastOp::create(rewriter, namedAfter(result, "Narrow"),
                            withElement(result, integer), whole, rounds);
}

Outcome quantizeMover(Operation *op, OpSet opSet, RewriterBase &rewriter) {
  if (!keepsScale(op) || floatOperands(op).empty())
    return NoMatch();
  Value result = op->getResult(0);
  Scale scale = isFloatTensor(result)
                    ? resultScale(result)
                    : inputScale(floatOperands(op).front()->get());
  if (!isPlainInt8(scale))
    return NoMatch();
  for (OpOperand *use : floatOperands(op))
    if (inputScale(use->get()) != scale)
      return refuse(op, mentionValue(use->get()) + " does not have its scale");
  if (opSet == OpSet::UniformQuantized)
    return refuse(op, "the uniform quantized ops have no " + titleOf(op));
  if (opSet == OpSet::Xla && !touchesIntegers(op))
    return refuse(op, "no op beside it computes in integers, so it would only "
                      "add rounding");

  std::string caption = "Made " + mention(op) + " work on the stored integers.";
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return isFloatTensor(operand)
               ? storedIntegers(rewriter, integersBehind(operand))
               : operand;
  });
  if (isa<tf::AvgPoolOp>(op)) {
    Value stored = averageInFloat(rewriter, op, operands[0]);
    replaceWithStored(rewriter, castAfter(result), stored);
    return applied(stored.getDefiningOp(), caption,
                   "TensorFlow averages only floats, so they are cast, "
                   "averaged and rounded.");
  }
  Operation *twin = rewriter.clone(*op);
  twin->setOperands(operands);
  if (isFloatTensor(result)) {
    twin->getResult(0).setType(withElement(result, scale.getStorageType()));
    replaceWithStored(rewriter, castAfter(result), twin->getResult(0));
  } else {
    rewriter.replaceOp(op, twin);
  }
  return applied(twin, caption,
                 "It computes no new values, so it needs no scale.");
}

Outcome retypeElided(QCast cast, RewriterBase &rewriter) {
  auto constant = cast.getArg().getDefiningOp<arith::ConstantOp>();
  if (!constant || !isa<DenseResourceElementsAttr>(constant.getValue()) ||
      resourceBytes(constant.getValue()) ||
      !llvm::any_of(cast->getUsers(), kindOfCall))
    return NoMatch();
  std::string name = mentionValue(cast);
  rewriter.setInsertionPoint(constant);
  Operation *retyped = rewriter.clone(*constant);
  retyped->getResult(0).setType(cast.getType());
  rewriter.replaceOp(cast, retyped);
  return applied(nullptr, "Gave " + name + " their quantized type.",
                 "Their values were left out of the file, so there is nothing "
                 "to round.");
}

Outcome removeCasts(DCast dequantize, RewriterBase &rewriter) {
  auto quantize = dequantize.getArg().getDefiningOp<QCast>();
  if (!quantize || quantize->hasAttr(kTrained) ||
      !isFloatTensor(quantize.getArg()))
    return NoMatch();
  Value source = quantize.getArg();
  std::string name = mentionValue(dequantize);
  tf::replaceKeepingTypes(rewriter, dequantize, source);
  rewriter.eraseOp(dequantize);
  return applied(source.getDefiningOp(),
                 "Let float ops read " + name + " unrounded.",
                 "They have no use for its scale.");
}

} // namespace

Phase quantizeCalls() {
  return {{{kQuantizeCall.str(), "Make a lifted layer's call take integers"}},
          [](ModuleOp module, Recorder &recorder) {
            tf::Library library(module);
            for (Operation *call : quantizableCalls(module))
              recorder.step(kQuantizeCall, call, [&](RewriterBase &rewriter) {
                return quantizeCall(call, library.find(tf::calleeName(call)),
                                    rewriter);
              });
            return success();
          }};
}

Phase quantizeSameScaleOps(OpSet opSet) {
  return {{Rewrite{"move-stored-integers",
                   "Make an op that moves or pools values work on integers"}
               .onAnyOp([opSet](Operation *op, RewriterBase &rewriter) {
                 return quantizeMover(op, opSet, rewriter);
               })}};
}

Rewrite retypeElidedWeights() {
  return Rewrite{"retype-elided-weights",
                 "Give weights without values their quantized type"}
      .on<QCast>(retypeElided);
}

Rewrite removeUnusedCasts() {
  return Rewrite{"remove-unused-casts",
                 "Remove a qcast and a dcast that only float ops read"}
      .on<DCast>(removeCasts);
}

} // namespace irscope::tfquant
