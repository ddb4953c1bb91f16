#include "passes/lower/FakeQuant.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tf/KnownIntegers.h"
#include "model/dialect/tf/Shapes.h"
#include "model/dialect/tf/TfOps.h"
#include "model/dialect/tf/Window.h"
#include "model/dialect/tfl/CoreOps.h"
#include "model/interp/Interpreter.h"
#include "passes/fold/ConstantValues.h"
#include "passes/lower/Draft.h"
#include "passes/lower/Rewrites.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope::lower {

using PerAxis = quant::UniformQuantizedPerAxisType;

std::optional<FakeRanges> fakeRangesOf(Operation *op) {
  if (auto args = dyn_cast<tf::FakeQuantWithMinMaxArgsOp>(op))
    return FakeRanges{{args.getMin().convertToDouble()},
                      {args.getMax().convertToDouble()}};
  auto low = readConstant(op->getOperand(1));
  auto high = readConstant(op->getOperand(2));
  if (!low || !high || low->dtype() != DType::F32 ||
      high->dtype() != DType::F32 || low->size() != high->size())
    return std::nullopt;
  return FakeRanges{llvm::to_vector_of<double>(low->values<float>()),
                    llvm::to_vector_of<double>(high->values<float>())};
}

llvm::Expected<Type> fakeGridOf(Operation *op, bool exactBits) {
  std::optional<FakeRanges> ranges = fakeRangesOf(op);
  if (!ranges)
    return llvm::createStringError("its range is computed at run time");
  TensorType input = typeOf(op->getOperand(0));
  int64_t bits = op->getAttrOfType<IntegerAttr>("num_bits")
                     ? tf::integerAttr(op, "num_bits")
                     : 8;
  if (bits < 2 || bits > 16 || !input.getElementType().isF32())
    return llvm::createStringError("it does not round f32 to 2 to 16 bits");
  bool perChannel = isa<tf::FakeQuantWithMinMaxVarsPerChannelOp>(op);
  size_t count = ranges->low.size();
  if (perChannel ? !input.hasRank() || input.getRank() == 0 ||
                       input.getShape().back() != count || count == 0
                 : count != 1)
    return llvm::createStringError(
        "it does not have one range, or one for each of a known number of "
        "channels");

  unsigned width = std::max<unsigned>(4, llvm::PowerOf2Ceil(bits));
  int64_t first = tf::integerAttr(op, "narrow_range") != 0;
  int64_t last = llvm::maxUIntN(exactBits && bits < 8 ? bits : width);
  SmallVector<double> scales;
  SmallVector<int64_t> zeroPoints;
  for (auto [low, high] : llvm::zip(ranges->low, ranges->high)) {
    constexpr double kNarrowest = 1e-6;
    if (!std::isfinite(high - low) || high < low)
      return llvm::createStringError("its range is empty or has no end");
    if (high - low <= kNarrowest) {
      low -= kNarrowest;
      high += kNarrowest;
    }
    scales.push_back((high - low) / double(last - first));
    zeroPoints.push_back(std::llround(
        std::clamp<double>(double(first) - low / scales.back(), first, last)));
  }
  Type storage = IntegerType::get(op->getContext(), width);
  if (perChannel)
    return PerAxis::get(0, storage, input.getElementType(), scales, zeroPoints,
                        input.getRank() - 1, first, last);
  return quant::UniformQuantizedType::get(0, storage, input.getElementType(),
                                          scales[0], zeroPoints[0], first,
                                          last);
}

namespace {

/// Dequantize(Quantize(value)), in the shape and place of the draft's source.
void roundTrip(Draft &draft, Value value, Value result, Type grid) {
  Type type = typeOf(result).clone(grid);
  draft.main("tfl.dequantize",
             draft.helper("tfl.quantize", value,
                          {{"qtype", TypeAttr::get(type)}}, type));
}

bool isOnlyQuantized(Operation *op) {
  return llvm::all_of(op->getUsers(), llvm::IsaPred<tfl::QuantizeOp>);
}

Outcome mark(Operation *op, bool exactBits, RewriterBase &rewriter) {
  if (llvm::any_of(op->getUsers(), llvm::IsaPred<tfl::QuantizeOp>))
    return NoMatch();
  llvm::Expected<Type> grid = fakeGridOf(op, exactBits);
  if (!grid)
    return refuse(op, toString(grid.takeError()));
  Draft draft(op);
  Value kept = draft.helper(op->getName().getStringRef(), op->getOperands(),
                            op->getAttrDictionary().getValue(),
                            op->getResult(0).getType());
  roundTrip(draft, kept, kept, *grid);
  return draft.commit(
      rewriter, "Put a Quantize and a Dequantize after " + mention(op) + ".",
      "They keep the range that training found, as a scale and "
      "a zero point.");
}

/// The first result of `op`, if it were given `input` and its other operands
/// are constants.
std::optional<Tensor> resultFor(Operation *op, Value input) {
  SmallVector<Value> operands(op->getOperands());
  operands[0] = input;
  std::vector<Tensor> data;
  for (Value operand : operands) {
    std::optional<Tensor> read = readConstant(operand);
    if (!read)
      return std::nullopt;
    data.push_back(*read);
  }
  auto results = llvm::expectedToOptional(evaluate(op, data));
  return results ? std::optional(results->front()) : std::nullopt;
}

Outcome foldWeights(Operation *op, RewriterBase &rewriter) {
  std::optional<Tensor> rounded =
      isOnlyQuantized(op) ? resultFor(op, op->getOperand(0)) : std::nullopt;
  if (!rounded)
    return NoMatch();
  Draft draft(op);
  draft.useLiteConstants();
  draft.constantFor(op->getOperand(0), *rounded);
  return draft.commit(rewriter, "Folded " + mention(op) + " into its weights.",
                      "The Quantize after it keeps their range.");
}

tfl::QuantizeOp quantizeBefore(Value value) {
  auto dequantize = value.getDefiningOp<tfl::DequantizeOp>();
  return dequantize ? dequantize.getInput().getDefiningOp<tfl::QuantizeOp>()
                    : nullptr;
}

/// Gives the result of a Mean or a ConcatV2 a range that covers its inputs'.
Outcome spread(Operation *op, RewriterBase &rewriter) {
  if (llvm::any_of(
          op->getUsers(),
          llvm::IsaPred<tfl::QuantizeOp, tf::FakeQuantWithMinMaxVarsOp>))
    return NoMatch();
  Operation *lowest = nullptr, *highest = nullptr;
  double low = INFINITY, high = -INFINITY;
  for (Value input : op->getOperands().drop_back()) {
    if (tfl::QuantizeOp quantize = quantizeBefore(input))
      input = quantize.getInput();
    auto fake = input.getDefiningOp<tf::FakeQuantWithMinMaxVarsOp>();
    std::optional<FakeRanges> ranges = fake ? fakeRangesOf(fake) : std::nullopt;
    if (!ranges || ranges->low.size() != 1)
      return NoMatch();
    if (ranges->low[0] < low)
      std::tie(low, lowest) = std::pair(ranges->low[0], fake.getOperation());
    if (ranges->high[0] > high)
      std::tie(high, highest) = std::pair(ranges->high[0], fake.getOperation());
  }
  if (!lowest || !highest)
    return NoMatch();
  Draft draft(op);
  Value result = draft
                     .main(op->getName().getStringRef(), op->getOperands(),
                           op->getAttrDictionary().getValue())
                     ->getResult(0);
  draft.helper("tf.FakeQuantWithMinMaxVars",
               {result, lowest->getOperand(1), highest->getOperand(2)},
               lowest->getAttrDictionary().getValue(), result.getType());
  return draft.commit(rewriter,
                      "Gave " + mention(op) + " the range of what it reads.",
                      "Training left its result without one.");
}

/// The axis of `op`'s result that runs through its input's `axis`, once or
/// several times over.
std::optional<int64_t> movedAxis(Operation *op, TensorType result,
                                 int64_t axis) {
  if (isa<tf::TransposeOp>(op)) {
    auto order = tf::allIntegers(op->getOperand(1));
    if (!order || !llvm::is_contained(*order, axis))
      return std::nullopt;
    return llvm::find(*order, axis) - order->begin();
  }
  TensorType input = typeOf(op->getOperand(0));
  if (!input.hasStaticShape() || !result.hasStaticShape())
    return std::nullopt;
  auto after = [](TensorType type, int64_t at) {
    return ShapedType::getNumElements(type.getShape().drop_front(at + 1));
  };
  for (int64_t moved = result.getRank() - 1; moved >= 0; --moved)
    if (result.getNumElements() > 0 && input.getDimSize(axis) > 0 &&
        result.getDimSize(moved) % input.getDimSize(axis) == 0 &&
        after(result, moved) == after(input, axis))
      return moved;
  return std::nullopt;
}

Outcome commitMove(Draft &draft, Operation *op, RewriterBase &rewriter) {
  return draft.commit(rewriter,
                      "Moved " + mention(op) + " before the quantization.",
                      "It only rearranges values, and what reads them now sees "
                      "their scale.");
}

/// op(Dequantize(Quantize(x)))  ->  Dequantize(Quantize(op(x)))
Outcome rearrange(Operation *op, bool anyReader, RewriterBase &rewriter) {
  Value input = op->getOperand(0);
  StringRef kind = op->getName().getStringRef();
  Draft draft(op);
  if (auto fake = input.getDefiningOp<tf::FakeQuantWithMinMaxVarsOp>()) {
    if (!fake->hasOneUse())
      return refuse(fake, "the result of " + mention(fake) +
                              " is also read elsewhere");
    Value moved = draft.helper(kind, {fake.getInputs(), op->getOperand(1)}, {},
                               op->getResult(0).getType());
    draft.main(fake->getName().getStringRef(),
               {moved, fake.getMin(), fake.getMax()},
               fake->getAttrDictionary().getValue());
    return commitMove(draft, op, rewriter);
  }
  tfl::QuantizeOp quantize = quantizeBefore(input);
  auto types = llvm::expectedToOptional(tf::inferResultTypes(op));
  if (!quantize || !types || !getElementTypeOrSelf(quantize.getInput()).isF32())
    return NoMatch();
  auto result = cast<TensorType>(types->front());

  Type grid = getElementTypeOrSelf(quantize.getResult());
  if (auto channels = dyn_cast<PerAxis>(grid)) {
    auto isConvolution = [](Operation *reader) {
      return reader->getName().getStringRef().ends_with("conv_2d");
    };
    if (!anyReader && llvm::none_of(op->getUsers(), isConvolution))
      return NoMatch();
    auto axis = movedAxis(op, result, channels.getQuantizedDimension());
    if (!axis || !result.hasRank())
      return refuse(op, "it splits the axis that has the scales");
    SmallVector<double> scales;
    SmallVector<int64_t> zeroPoints;
    do {
      llvm::append_range(scales, channels.getScales());
      llvm::append_range(zeroPoints, channels.getZeroPoints());
    } while (int64_t(scales.size()) < result.getDimSize(*axis));
    grid = PerAxis::get(channels.getFlags(), channels.getStorageType(),
                        channels.getExpressedType(), scales, zeroPoints, *axis,
                        channels.getStorageTypeMin(),
                        channels.getStorageTypeMax());
  }
  draft.useLiteConstants();
  Value source = quantize.getInput();
  std::optional<Tensor> data = resultFor(op, source);
  Value moved =
      data ? draft.constantFor(source, *data)
           : draft.helper(kind, {source, op->getOperand(1)}, {}, result);
  roundTrip(draft, moved, moved, grid);
  return commitMove(draft, op, rewriter);
}

Outcome rankBefore(tf::RankOp op, RewriterBase &rewriter) {
  tfl::QuantizeOp quantize = quantizeBefore(op.getInput());
  if (!quantize)
    return NoMatch();
  Draft draft(op);
  draft.main("tf.Rank", quantize.getInput());
  return commitMove(draft, op, rewriter);
}

Outcome lowerFake(Operation *op, RewriterBase &rewriter) {
  if (!op->isRegistered()) {
    if (!hasTensors(op, 3, 1))
      return NoMatch();
    auto given = op->getAttrOfType<BoolAttr>("range_given");
    if (given && !given.getValue())
      return refuse(op, "it measures its range at run time");
  }
  llvm::Expected<Type> grid = fakeGridOf(op, /*exactBits=*/false);
  if (!grid)
    return refuse(op, toString(grid.takeError()));
  Type exact = llvm::cantFail(fakeGridOf(op, /*exactBits=*/true));
  if (llvm::all_of(op->getUsers(), [&](Operation *reader) {
        return isa<tfl::QuantizeOp>(reader) &&
               llvm::is_contained({*grid, exact},
                                  getElementTypeOrSelf(reader->getResult(0)));
      })) {
    std::string caption = "Removed " + mention(op) + ".";
    rewriter.replaceOp(op, op->getOperand(0));
    return applied(nullptr, caption, "The Quantize after it has its range.");
  }
  Draft draft(op);
  roundTrip(draft, op->getOperand(0), op->getResult(0), *grid);
  return draft.commit(rewriter, "Lowered " + mention(op) +
                                    " to a Quantize and a Dequantize.");
}

template <class Function>
Rewrite onFakeQuants(Rewrite rewrite, Function apply) {
  return std::move(rewrite)
      .on<tf::FakeQuantWithMinMaxArgsOp, tf::FakeQuantWithMinMaxVarsOp,
          tf::FakeQuantWithMinMaxVarsPerChannelOp>(apply);
}

} // namespace

Rewrite markFakeQuant(bool exactBits) {
  return onFakeQuants(
      {"mark-fake-quant",
       "Record the range of fake quantization in a Quantize and "
       "a Dequantize"},
      [exactBits](Operation *op, RewriterBase &rewriter) {
        return mark(op, exactBits, rewriter);
      });
}

Rewrite foldFakeQuant() {
  return onFakeQuants({"fold-fake-quant",
                       "Round constant weights once their range is recorded"},
                      foldWeights);
}

Rewrite spreadFakeQuant() {
  return Rewrite{"spread-fake-quant",
                 "Give a mean or a concatenation the range of its inputs"}
      .on<tf::MeanOp, tf::ConcatV2Op>(spread);
}

Rewrite rearrangeBeforeQuantizing(bool anyReader) {
  return Rewrite{"rearrange-before-quantizing",
                 "Move a Reshape or a Transpose before fake quantization"}
      .on<tf::RankOp>(rankBefore)
      .on<tf::ReshapeOp, tf::TransposeOp>(
          [anyReader](Operation *op, RewriterBase &rewriter) {
            return rearrange(op, anyReader, rewriter);
          });
}

Rewrite lowerFakeQuant() {
  return onFakeQuants({"lower-fake-quant",
                       "Replace fake quantization with a Quantize and a "
                       "Dequantize",
                       {{"tf.QuantizeAndDequantizeV4", lowerFake}}},
                      lowerFake);
}

} // namespace irscope::lower
