#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Range.h"
#include "passes/calibrate/InPlace.h"
#include "passes/calibrate/Passes.h"
#include "passes/calibrate/Sampling.h"
#include "passes/calibrate/Stats.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include <atomic>
#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kRecordRange = "record-range";
constexpr StringLiteral kWidenRange = "widen-overwritten-range";

/// What the samples showed of one tensor. A job's numbers are these in a row.
/// Each is the least of what it was given, so their order does not matter.
enum Number : uint8_t { Min, NegatedMax, FirstSample, FirstBadSample, Count };

void lowerTo(float &least, float value) {
  std::atomic_ref shared(least);
  // Adding zero turns -0 into 0, which compare equal.
  value += 0.0f;
  for (float seen = shared.load(); value < seen;)
    if (shared.compare_exchange_weak(seen, value))
      break;
}

/// Whether `op` only gives a recurrent op's state its first value.
bool startsState(Operation *op) {
  if (!isConstantOp(op))
    return false;
  Value state = op->getResult(0);
  if (quantfork::StatisticsOp stats = statsOn(state))
    state = stats;
  return state.hasOneUse() && isState(*state.use_begin());
}

/// The float activations and states, in loops and branches too, other than
/// those whose scale is already set.
std::vector<Value> tensorsToMeasure(func::FuncOp function) {
  std::vector<Value> tensors;
  auto consider = [&](Value value) {
    if (isFloatTensor(value) && !value.use_empty() && !scaleRead(value) &&
        !scaleWritten(value) &&
        !llvm::all_of(value.getUsers(),
                      llvm::IsaPred<quantfork::QuantizeCastOp>))
      tensors.push_back(value);
  };
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if ((!isConstantOp(op) || startsState(op)) &&
        !isa<quantfork::StatisticsOp, quantfork::DequantizeCastOp,
             tfl::DequantizeOp>(op))
      llvm::for_each(op->getResults(), consider);
    for (Region &region : op->getRegions())
      llvm::for_each(region.getArguments(), consider);
  });
  return tensors;
}

Recorder::Numbers measure(func::FuncOp function, ArrayRef<Value> tensors,
                          const PassOptions &options,
                          Recorder::Progress progress) {
  std::vector<float> numbers(Count * tensors.size(), INFINITY);
  DenseMap<Value, float *> places;
  for (auto [index, tensor] : llvm::enumerate(tensors))
    places[tensor] = &numbers[Count * index];
  auto observe = [&](size_t sample, Value value, const Tensor &data) {
    float *own = places.lookup(value);
    if (!own)
      return;
    ValueRange range = rangeOf(data.values<float>());
    lowerTo(own[Min], range.min);
    lowerTo(own[NegatedMax], -range.max);
    lowerTo(own[FirstSample], float(sample));
    if (!range.finite)
      lowerTo(own[FirstBadSample], float(sample));
  };
  if (failed(observeSamples(function, options, progress, observe)))
    return failure();
  return numbers;
}

Outcome widenIfOverwritten(RewriterBase &rewriter, Operation *op) {
  Value operand = overwrittenOperand(op);
  if (!operand)
    return NoMatch();
  auto stats = operand.getDefiningOp<quantfork::StatisticsOp>();
  std::optional<Range> own = statsRange(stats);
  std::optional<Range> result = statsRange(statsOn(op->getResult(0)));
  if (!own || !result || (own->min <= result->min && result->max <= own->max))
    return NoMatch();
  Range both{std::min(own->min, result->min), std::max(own->max, result->max)};
  return applied(setRange(rewriter, stats.getArg(), both),
                 "Widened the range of " + mentionTensor(operand) + " to " +
                     rangeText(both) + ".",
                 "TFLite's calibrator does so: it measures the tensor again "
                 "after " +
                     mention(op) + " has overwritten it in place.");
}

Outcome recordRange(RewriterBase &rewriter, Value tensor, const float *own) {
  if (std::isinf(own[FirstSample]))
    return refuse(tensor.getDefiningOp(),
                  "no sample reaches " + mentionTensor(tensor));
  if (!std::isinf(own[FirstBadSample]))
    return refuse(tensor.getDefiningOp(),
                  mentionTensor(tensor) + " is NaN or infinite on sample " +
                      std::to_string(int64_t(own[FirstBadSample])));
  Range range{own[Min], 0 - own[NegatedMax]};
  // A tensor without elements has no range.
  if (range.min > range.max)
    range = {};
  if (startsState(tensor.getDefiningOp()))
    range = {std::min(range.min, 0.0), std::max(range.max, 0.0)};
  return applied(setRange(rewriter, tensor, range),
                 "Measured " + mentionTensor(tensor) + ": " + rangeText(range) +
                     ".",
                 "These are its least and greatest values over all samples.");
}

void recordRanges(ArrayRef<Value> tensors, ArrayRef<float> numbers,
                  Recorder &recorder) {
  // The first tensor without a range is the cause of the others.
  std::array<bool, 2> warned = {};
  for (auto [index, tensor] : llvm::enumerate(tensors)) {
    const float *own = &numbers[Count * index];
    Operation *producer = tensor.getDefiningOp();
    recorder.step(
        kRecordRange,
        producer ? producer
                 : llvm::cast<BlockArgument>(tensor).getOwner()->getParentOp(),
        [&](RewriterBase &rewriter) {
          Outcome outcome = recordRange(rewriter, tensor, own);
          if (auto *refused = std::get_if<Refused>(&outcome);
              refused &&
              !std::exchange(warned[std::isinf(own[FirstSample])], true))
            emitWarning(tensor.getLoc())
                << refused->reason << ", so it gets no range";
          return outcome;
        });
    if (producer)
      recorder.step(kWidenRange, producer, [&](RewriterBase &rewriter) {
        return widenIfOverwritten(rewriter, producer);
      });
  }
}

/// The function, and those that its loops, branches and calls name. A layer
/// that TensorFlow's quantizer has lifted is quantized as a whole, and is left
/// out.
llvm::SetVector<Operation *> functionsRunBy(func::FuncOp function) {
  SymbolTable symbols(function->getParentOp());
  llvm::SetVector<Operation *> functions;
  functions.insert(function);
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->walk([&](Operation *op) {
      if (!isConstantOp(op))
        for (NamedAttribute attribute : op->getAttrDictionary())
          if (auto name = dyn_cast<FlatSymbolRefAttr>(attribute.getValue()))
            if (auto callee = symbols.lookup<func::FuncOp>(name.getAttr());
                callee && !callee->hasAttr("tf_quant.composite_function"))
              functions.insert(callee);
    });
  return functions;
}

/// The data is for one signature, so the others get no ranges.
void warnOfOtherSignatures(ModuleOp module, func::FuncOp calibrated) {
  for (auto other : module.getOps<func::FuncOp>())
    if (SmallVector<StringRef> keys = signatureKeys(other);
        other != calibrated && !keys.empty() && !other.isExternal() &&
        !carriesRanges(other) && !tensorsToMeasure(other).empty())
      emitWarning(other.getLoc())
          << "signature '" << keys[0]
          << "' is not calibrated, and stays in float; --signature chooses "
             "the one that the data is for";
}

LogicalResult calibrateOn(const PassOptions &options, ModuleOp module,
                          Recorder &recorder) {
  FailureOr<func::FuncOp> function = functionToSample(module, options);
  if (failed(function))
    return failure();
  warnOfOtherSignatures(module, *function);
  std::vector<Value> tensors;
  for (Operation *run : functionsRunBy(*function))
    llvm::append_range(tensors,
                       tensorsToMeasure(llvm::cast<func::FuncOp>(run)));
  const auto &data = options.get<std::string>("data");
  if (tensors.empty() || (data.empty() && carriesRanges(*function)))
    return success();
  if (data.empty())
    return emitError(function->getLoc())
           << "quantizing needs each tensor's range, and the model carries "
              "none: pass --data FILE.npz with typical inputs, or --data "
              "random; the presets dynamic and fp16 need no data";
  if (data == "random")
    emitWarning(function->getLoc())
        << "calibrated on random data: the ranges, and so the accuracy, say "
           "nothing about real inputs";

  Recorder::Numbers numbers = recorder.job([&](Recorder::Progress progress) {
    return measure(*function, tensors, options, progress);
  });
  if (failed(numbers))
    return failure();
  if (numbers->size() != Count * tensors.size())
    return emitError(function->getLoc())
           << "the model changed while it was being calibrated";
  recordRanges(tensors, *numbers, recorder);
  return success();
}

} // namespace

PassSpec calibrate() {
  return {"calibrate", "Measure each tensor's range on sample inputs",
          dataOptions(), [](const PassOptions &options) {
            return std::vector<Phase>{
                {{{kRecordRange.str(), "Note a tensor's measured range"},
                  {kWidenRange.str(), "Measure a tensor again once it is "
                                      "overwritten, as TFLite does"}},
                 std::bind_front(calibrateOn, options)}};
          }};
}

} // namespace irscope
