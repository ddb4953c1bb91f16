#include "passes/tfquant/Casts.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tfgraph/Calls.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/tfquant/Layers.h"

using namespace mlir;

namespace irscope::tfquant {
namespace {

/// Constants come first and their casts next, both in the constants' order, as
/// TensorFlow prints them. That is only for looks, so the search is short.
void insertAfterConstants(RewriterBase &rewriter, Operation *constant) {
  constexpr int kFarthest = 32;
  Operation *last = constant;
  for (int passed = 0; passed < kFarthest; ++passed) {
    Operation *next = last->getNextNode();
    Operation *source = isa<QCast, DCast>(next)
                            ? beforeCasts(next->getResult(0)).getDefiningOp()
                            : nullptr;
    if (!isConstantOp(next) && !(source && isConstantOp(source) &&
                                 source->getBlock() == constant->getBlock() &&
                                 source->isBeforeInBlock(constant)))
      break;
    last = next;
  }
  rewriter.setInsertionPointAfter(last);
}

} // namespace

bool keepsScale(Operation *op) {
  // Only zero is sure to be one of every scale's values.
  if (auto pad = dyn_cast_or_null<tf::PadV2Op>(op))
    return readUniform(beforeCasts(pad.getConstantValues())) == 0.f;
  return tf::isOneOf(op,
                     {"tf.AvgPool", "tf.Concat", "tf.ConcatV2", "tf.ExpandDims",
                      "tf.Identity", "tf.MaxPool", "tf.Rank", "tf.Reshape",
                      "tf.Select", "tf.SelectV2", "tf.Shape", "tf.Size",
                      "tf.Squeeze", "tf.Transpose"}) &&
         op->getNumResults() == 1;
}

Value beforeCasts(Value value) {
  while (isa_and_nonnull<QCast, DCast, SCast, quantfork::StatisticsOp>(
      value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

std::string mentionValue(Value value) {
  Value source = beforeCasts(value);
  if (!constantAttr(source))
    return mentionTensor(source);
  for (Value read = value; read.hasOneUse();) {
    OpOperand &use = *read.use_begin();
    Operation *reader = use.getOwner();
    if (const LayerKind *kind = kindOfCall(reader))
      return mention(reader) + (use.getOperandNumber() == kind->weightsIndex()
                                    ? "'s weights"
                                : &use == biasOf(reader) ? "'s bias"
                                                         : "'s constant");
    if (!isa<QCast, DCast, SCast>(reader))
      break;
    read = reader->getResult(0);
  }
  return "a constant";
}

Scale inputScale(Value operand) {
  auto cast = operand.getDefiningOp<DCast>();
  return cast ? scaleOf(cast.getArg()) : nullptr;
}

QCast castAfter(Value result) {
  return result.hasOneUse() ? dyn_cast<QCast>(*result.user_begin()) : nullptr;
}

Scale resultScale(Value result) {
  QCast cast = castAfter(result);
  return cast ? scaleOf(cast) : nullptr;
}

bool isPlainInt8(Scale scale) {
  return isa_and_nonnull<quant::UniformQuantizedType>(scale) &&
         storageText(scale) == "int8";
}

Location namedAfter(Value value, StringRef role) {
  Value source = beforeCasts(value);
  Operation *producer = source.getDefiningOp();
  std::string name = producer ? labelOf(producer) : tensorName(source);
  if (!name.empty())
    name += "/" + role.str() + (constantAttr(source) ? "Constant" : "");
  return locationOfNames(value.getContext(), {name});
}

DCast createCasts(OpBuilder &builder, Value value, Scale scale) {
  auto quantize = QCast::create(builder, namedAfter(value, "Quantize"),
                                withElement(value, scale), value);
  quantize->setAttr(kVolatile, builder.getUnitAttr());
  return DCast::create(builder, namedAfter(value, "Dequantize"),
                       value.getType(), quantize);
}

void scaleOperand(RewriterBase &rewriter, OpOperand &use, Scale scale) {
  Value value = use.get();
  rewriter.setInsertionPoint(use.getOwner());
  if (constantAttr(value)) {
    insertAfterConstants(rewriter, value.getDefiningOp());
  } else if (auto rounded = value.getDefiningOp<DCast>()) {
    // Rounding once loses less, where the floats are there anyway.
    auto first = rounded.getArg().getDefiningOp<QCast>();
    Operation *producer = first ? first.getArg().getDefiningOp() : nullptr;
    if (first && !first->hasAttr(kTrained) &&
        first.getArg().getType() == value.getType() && !kindOfCall(producer) &&
        !keepsScale(producer))
      value = first.getArg();
  }
  Value scaled = createCasts(rewriter, value, scale);
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(scaled); });
}

Value storedIntegers(OpBuilder &builder, Value value) {
  Scale scale = scaleOf(value);
  if (!scale)
    return value;
  TensorType type = withElement(value, scale.getStorageType());
  if (auto cast = value.getDefiningOp<SCast>();
      cast && cast.getArg().getType() == type)
    return cast.getArg();
  return SCast::create(builder, namedAfter(value, "Stored"), type, value);
}

void replaceWithStored(RewriterBase &rewriter, Operation *op, Value stored) {
  Value old = op->getResult(0);
  for (Operation *reader : llvm::to_vector(old.getUsers()))
    if (isa<SCast>(reader) &&
        reader->getResult(0).getType() == stored.getType())
      rewriter.replaceOp(reader, stored);
  rewriter.replaceOp(op, SCast::create(rewriter, namedAfter(stored, "Scaled"),
                                       old.getType(), stored));
}

} // namespace irscope::tfquant
