#include "passes/quant/Casts.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/common/Values.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

Location namedAfter(Value value, StringRef suffix) {
  Value origin = originOf(value);
  std::string name = tensorName(origin);
  // Of a fused op's many names, the one on its card is enough.
  if (Operation *producer = origin.getDefiningOp();
      producer && producer->getNumResults() == 1)
    name = labelOf(producer);
  // A layer's weights often have the layer's own label.
  if (!name.empty())
    name += suffix.str() + (constantAttr(origin) ? "Constant" : "");
  return locationOfNames(value.getContext(), {name});
}

/// A constant has one scale: readers that want another get a copy.
Value scaledConstant(RewriterBase &rewriter, Value constant,
                     quant::QuantizedType scale) {
  auto users = constant.getUsers();
  auto found = llvm::find_if(users, llvm::IsaPred<tfl::QuantizeOp>);
  rewriter.setInsertionPointAfterValue(constant);
  if (found == users.end())
    return createCasts(rewriter, constant, scale);
  Operation *quantize = *found;
  if (scaleOf(quantize->getResult(0)) == scale && quantize->hasOneUse())
    if (auto shared = dyn_cast<tfl::DequantizeOp>(*quantize->user_begin());
        shared && quantize->hasAttr(kVolatile) &&
        constant.getDefiningOp()->getNextNode() == quantize &&
        quantize->getNextNode() == shared)
      return shared;
  insertAfterCasts(rewriter, constant);
  Value copy = rewriter.clone(*constant.getDefiningOp())->getResult(0);
  return createCasts(rewriter, copy, scale);
}

/// Readers that want the same other scale share one requantization.
Value requantized(RewriterBase &rewriter, Value real,
                  quant::QuantizedType scale) {
  Value source =
      canRequantize(scaleRead(real), scale) ? integersRead(real) : real;
  for (Operation *next = real.getDefiningOp(); isCastOrRange(next);
       next = next->getNextNode())
    if (auto quantize = next->getOperand(0).getDefiningOp<tfl::QuantizeOp>();
        isa<tfl::DequantizeOp>(next) && quantize &&
        quantize.getInput() == source && scaleOf(quantize) == scale)
      return next->getResult(0);
  rewriter.setInsertionPointAfterValue(real);
  return createDequantize(rewriter, createQuantize(rewriter, source, scale));
}

DenseElementsAttr rangesAttr(Builder &builder, ArrayRef<Range> ranges,
                             ArrayRef<int64_t> shape) {
  std::vector<float> ends;
  for (Range range : ranges)
    ends.insert(ends.end(), {float(range.min), float(range.max)});
  return DenseElementsAttr::get(
      RankedTensorType::get(shape, builder.getF32Type()), ArrayRef(ends));
}

} // namespace

quant::QuantizedType scaleOf(Value value) {
  Type element = value ? getElementTypeOrSelf(value) : nullptr;
  if (!isa_and_nonnull<quant::UniformQuantizedType,
                       quant::UniformQuantizedPerAxisType>(element))
    return {};
  return llvm::cast<quant::QuantizedType>(element);
}

Value integersRead(Value operand) {
  if (auto dequantize = operand.getDefiningOp<tfl::DequantizeOp>())
    operand = dequantize.getInput();
  return scaleOf(operand) ? operand : Value();
}

quant::QuantizedType scaleRead(Value operand) {
  return scaleOf(integersRead(operand));
}

quant::QuantizedType scaleWritten(Value result) {
  if (!result.hasOneUse() || !isa<tfl::QuantizeOp>(*result.user_begin()))
    return {};
  return scaleOf(result.user_begin()->getResult(0));
}

bool carriesRanges(func::FuncOp function) {
  return llvm::any_of(function.getBody(),
                      [](Block &block) { return carriesRanges(block); });
}

bool carriesRanges(Block &block) {
  auto isScaledActivation = [](Value value) {
    return scaleOf(value) && !constantAttr(originOf(value));
  };
  return llvm::any_of(block.getArguments(), isScaledActivation) ||
         llvm::any_of(block, [&](Operation &op) {
           return isa<quantfork::StatisticsOp>(op) ||
                  llvm::any_of(op.getResults(), isScaledActivation);
         });
}

bool isCastOrRange(Operation *op) {
  return isa_and_nonnull<tfl::QuantizeOp, tfl::DequantizeOp,
                         quantfork::StatisticsOp>(op);
}

bool isFloatTensor(Value value) {
  return isa<TensorType>(value.getType()) && isF32(value);
}

SmallVector<OpOperand *> floatOperands(Operation *op) {
  SmallVector<OpOperand *> operands;
  for (OpOperand &operand : op->getOpOperands())
    if (isFloatTensor(operand.get()))
      operands.push_back(&operand);
  return operands;
}

SmallVector<Value> floatResults(Operation *op) {
  return SmallVector<Value>(
      llvm::make_filter_range(op->getResults(), isFloatTensor));
}

void insertAfterCasts(OpBuilder &builder, Value value) {
  builder.setInsertionPointAfterValue(value);
  for (Operation *next = &*builder.getInsertionPoint();
       isCastOrRange(next) && originOf(next->getOperand(0)) == originOf(value);
       next = next->getNextNode())
    builder.setInsertionPointAfter(next);
}

tfl::QuantizeOp createQuantize(OpBuilder &builder, Value value,
                               quant::QuantizedType scale) {
  TensorType type = withElement(value, scale);
  return tfl::QuantizeOp::create(builder, namedAfter(value, "/Quantize"), type,
                                 value, TypeAttr::get(type));
}

tfl::DequantizeOp createDequantize(OpBuilder &builder, Value integers) {
  return tfl::DequantizeOp::create(builder, namedAfter(integers, "/Dequantize"),
                                   withElement(integers, builder.getF32Type()),
                                   integers);
}

tfl::DequantizeOp createCasts(OpBuilder &builder, Value value,
                              quant::QuantizedType scale, bool isVolatile) {
  tfl::QuantizeOp quantize = createQuantize(builder, value, scale);
  if (isVolatile)
    quantize->setAttr(kVolatile, builder.getUnitAttr());
  return createDequantize(builder, quantize);
}

void giveScale(RewriterBase &rewriter, Value value, quant::QuantizedType scale,
               bool isVolatile) {
  rewriter.setInsertionPointAfterValue(value);
  tfl::DequantizeOp dequantize =
      createCasts(rewriter, value, scale, isVolatile);
  rewriter.replaceAllUsesExcept(value, dequantize,
                                dequantize.getInput().getDefiningOp());
}

void giveResultScale(RewriterBase &rewriter, Value result,
                     quant::QuantizedType scale) {
  quant::QuantizedType old = scaleWritten(result);
  if (!old || !canRequantize(scale, old))
    return giveScale(rewriter, result, scale);
  rewriter.setInsertionPointAfterValue(result);
  tfl::QuantizeOp first = createQuantize(rewriter, result, scale);
  rewriter.replaceAllUsesExcept(result, first, first);
}

void giveScale(RewriterBase &rewriter, OpOperand &use,
               quant::QuantizedType scale) {
  Value value = use.get(), scaled;
  if (integersRead(value))
    scaled = requantized(rewriter, value, scale);
  else if (constantAttr(value))
    scaled = scaledConstant(rewriter, value, scale);
  else
    return giveScale(rewriter, value, scale);
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(scaled); });
}

void setScale(RewriterBase &rewriter, tfl::QuantizeOp quantize,
              quant::QuantizedType scale) {
  TensorType type = withElement(quantize.getOutput(), scale);
  rewriter.modifyOpInPlace(quantize, [&] {
    quantize.setQtypeAttr(TypeAttr::get(type));
    quantize.getOutput().setType(type);
  });
}

Operation *setRange(RewriterBase &rewriter, Value tensor,
                    ArrayRef<Range> ranges, int axis) {
  Operation *note = tensor.hasOneUse() ? *tensor.user_begin() : nullptr;
  if (!isa_and_nonnull<quantfork::StatisticsOp>(note)) {
    rewriter.setInsertionPointAfterValue(tensor);
    note = quantfork::StatisticsOp::create(
        rewriter, tensor.getLoc(), tensor,
        rangesAttr(rewriter, ranges.front(), {2}), nullptr, nullptr);
    rewriter.replaceAllUsesExcept(tensor, note->getResult(0), note);
  }
  setRange(rewriter, note, ranges, axis);
  return note;
}

void setRange(RewriterBase &rewriter, Operation *note, ArrayRef<Range> ranges,
              int axis) {
  auto stats = llvm::cast<quantfork::StatisticsOp>(note);
  rewriter.modifyOpInPlace(stats, [&] {
    stats.setLayerStatsAttr(rangesAttr(rewriter, ranges.front(), {2}));
    stats.removeAxisStatsAttr();
    stats.removeAxisAttr();
    if (axis >= 0) {
      stats.setAxisStatsAttr(
          rangesAttr(rewriter, ranges, {int64_t(ranges.size()), 2}));
      stats.setAxis(axis);
    }
  });
}

Value originOf(Value value) {
  while (isCastOrRange(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// A constant goes by the op that reads it, past any casts.
static std::string mentionConstant(Value value) {
  while (!value.use_empty()) {
    Operation *reader = readersOf(value).front();
    if (isCastOrRange(reader)) {
      value = reader->getResult(0);
      continue;
    }
    if (reader->hasTrait<OpTrait::IsTerminator>())
      break;
    for (const OperandRule &rule : recipeOf(reader))
      if (reader->getOperand(rule.operand) == value)
        return mention(reader) + "'s " + rule.name;
    std::optional<Layer> layer = Layer::of(reader);
    return mention(reader) +
           (layer && layer->weights->get() == value ? "'s weights"
            : layer && layer->bias->get() == value  ? "'s bias"
                                                    : "'s constant");
  }
  return "a constant";
}

std::string mentionTensor(Value value) {
  Value origin = originOf(value);
  if (auto argument = dyn_cast<BlockArgument>(origin)) {
    std::string name = tensorName(argument);
    if (name.empty())
      return "input " + std::to_string(argument.getArgNumber());
    return StringRef(name).contains_insensitive("input") ? name
                                                         : "input " + name;
  }
  if (constantAttr(origin))
    return mentionConstant(value);
  auto result = llvm::cast<OpResult>(origin);
  std::string text = mention(result.getOwner()) + "'s result";
  if (result.getOwner()->getNumResults() > 1)
    text += " " + std::to_string(result.getResultNumber());
  return text;
}

std::string gaveText(Value value, quant::QuantizedType scale) {
  return "Gave " + mentionTensor(value) + " " + scaleText(scale) + ".";
}

} // namespace irscope
