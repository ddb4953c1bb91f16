#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Entry.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/tensor/Convert.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Prepare.h"
#include "passes/rewrite/Recorder.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

using quantfork::StatisticsOp;

constexpr StringLiteral kScaleInput = "scale-input";

bool isUsable(Range range) {
  return std::isfinite(range.min) && std::isfinite(range.max) &&
         range.min <= range.max;
}

Outcome scaled(Value tensor, quant::QuantizedType scale, const Twine &why) {
  return applied(originOf(tensor).getDefiningOp(), gaveText(tensor, scale),
                 why);
}

std::string spreadText(Range range, const Storage &storage) {
  return llvm::formatv("Its range, {0}, is spread with zero over the {1} steps "
                       "from {2} to {3}.",
                       rangeText(range), storage.max() - storage.min(),
                       storage.min(), storage.max());
}

Outcome rangeToScale(StatisticsOp stats, RewriterBase &rewriter,
                     const Storage &storage) {
  Value tensor = stats.getArg();
  if (!isFloatTensor(tensor))
    return NoMatch();
  std::vector<Range> ranges;
  int axis = -1;
  if (stats.getAxisStats() && stats.getAxis()) {
    axis = int(*stats.getAxis());
    if (std::optional<Tensor> data = tensorOf(*stats.getAxisStats())) {
      Tensor ends = realValues(*data);
      for (int64_t i = 0; i + 1 < ends.size(); i += 2)
        ranges.push_back(
            {ends.values<float>()[i], ends.values<float>()[i + 1]});
    }
  } else if (std::optional<Range> range = statsRange(stats)) {
    ranges = {*range};
  }
  if (ranges.empty() || !llvm::all_of(ranges, isUsable))
    return refuse(stats, "the range of " + mentionTensor(tensor) +
                             " is not a finite minimum and maximum");
  if (llvm::any_of(ranges, isMaskRange)) {
    Operation *producer = tensor.getDefiningOp();
    std::string caption = "Left " + mentionTensor(tensor) + " in float.";
    rewriter.replaceOp(stats, tensor);
    return applied(producer, caption,
                   "Its range, " + rangeText(ranges.front()) +
                       ", reaches a stand-in for infinity, as a mask's does.");
  }

  quant::QuantizedType scale =
      activationScale(stats.getContext(), storage, ranges, axis);
  Value casts = createCasts(rewriter, tensor, scale);
  rewriter.replaceOp(stats, casts);
  return scaled(casts, scale,
                axis < 0 ? spreadText(ranges.front(), storage)
                         : "Each channel has a range of its own.");
}

/// Its result's type counts, whatever its qtype says. Outside post-training
/// quantization it is part of the model, even if an earlier pass added it.
Outcome adoptCast(tfl::QuantizeOp quantize, RewriterBase &rewriter,
                  bool mayBeVolatile) {
  quant::QuantizedType scale = scaleOf(quantize);
  if (!scale || (quantize.getQtype() == quantize.getType() &&
                 (mayBeVolatile || !quantize->hasAttr(kVolatile))))
    return NoMatch();
  setScale(rewriter, quantize, scale);
  if (!mayBeVolatile)
    rewriter.modifyOpInPlace(quantize,
                             [&] { quantize->removeAttr(kVolatile); });
  return applied(quantize, "Took " + scaleText(scale) + " as given for " +
                               mentionTensor(quantize) + ".");
}

Outcome useSignedStorage(tfl::QuantizeOp quantize, RewriterBase &rewriter) {
  quant::QuantizedType old = scaleOf(quantize.getOutput());
  if (!old || old.isSigned())
    return NoMatch();
  for (Operation *reader : quantize->getUsers())
    if (!isa<tfl::DequantizeOp>(reader))
      return refuse(reader,
                    "its " + storageText(old) + " values are read as they are");
  quant::QuantizedType scale = withOtherSign(old);
  setScale(rewriter, quantize, scale);
  return applied(
      quantize,
      "Stored " + mentionTensor(quantize) + " as " + storageText(scale) + ": " +
          scaleText(scale) + ".",
      "The zero point moves with the integers, so no value changes.");
}

/// return x, beside dequantize(quantize(x))  ->  return the latter
Outcome returnRounded(func::ReturnOp op, RewriterBase &rewriter) {
  for (OpOperand *output : floatOperands(op)) {
    SmallVector<Value> rounded;
    for (Operation *reader : output->get().getUsers())
      if (isa<tfl::QuantizeOp>(reader) && reader->getBlock() == op->getBlock())
        for (Operation *next : readersOf(reader->getResult(0)))
          if (isa<tfl::DequantizeOp>(next) &&
              next->getBlock() == op->getBlock() &&
              next->getResult(0).getType() == output->get().getType()) {
            rounded.push_back(next->getResult(0));
            break;
          }
    if (rounded.size() != 1 || integersRead(output->get()))
      continue;
    rewriter.modifyOpInPlace(op, [&] { output->set(rounded.front()); });
    return applied(originOf(output->get()).getDefiningOp(),
                   "Returned " + mentionTensor(output->get()) + " as rounded.",
                   "Nothing reads it in float now, so it can be computed in "
                   "integers.");
  }
  return NoMatch();
}

LogicalResult scaleInputsOf(func::FuncOp function, Recorder &recorder,
                            const PrepareOptions &options) {
  const std::vector<std::string> &texts = options.inputRanges;
  if (!texts.empty() && texts.size() != function.getNumArguments())
    return emitError(function.getLoc())
           << "input-ranges lists " << texts.size() << " ranges for "
           << function.getNumArguments() << " inputs";
  // Each goes to the top of the function, so the last comes first.
  for (BlockArgument input : llvm::reverse(function.getArguments())) {
    if (!isFloatTensor(input) || input.use_empty() || scaleWritten(input))
      continue;
    Range range{0, 255};
    if (!texts.empty()) {
      StringRef text = texts[input.getArgNumber()];
      auto [min, max] = text.split('|');
      if (text == "|")
        continue;
      if (min.getAsDouble(range.min) || max.getAsDouble(range.max) ||
          !isUsable(range))
        return emitError(function.getLoc())
               << "input-ranges wants min|max, not '" << text << "'";
    }
    recorder.step(kScaleInput, function, [&](RewriterBase &rewriter) {
      quant::QuantizedType scale =
          activationScale(input.getContext(), options.activations, {range});
      giveScale(rewriter, input, scale);
      return scaled(input, scale, spreadText(range, options.activations));
    });
  }
  return success();
}

} // namespace

quant::QuantizedType activationScale(MLIRContext *context,
                                     const Storage &storage,
                                     std::vector<Range> ranges, int axis) {
  // The converter's margin for a tensor that is always about zero.
  constexpr double kMargin = 1e-6;
  for (Range &range : ranges) {
    range = {std::min(range.min, 0.0), std::max(range.max, 0.0)};
    if (range.max - range.min < kMargin)
      range = {range.min - kMargin, range.max + kMargin};
  }
  return scaleCovering(context, storage, ranges, storage.bits == 16, axis);
}

Phase adoptCasts(const PrepareOptions &options) {
  return {{Rewrite{"adopt-cast", "Take a Quantize of the model's as it stands"}
               .on<tfl::QuantizeOp>(
                   [options](tfl::QuantizeOp op, RewriterBase &rewriter) {
                     return adoptCast(op, rewriter, options.postTraining);
                   })}};
}

Phase scaleInputs(const PrepareOptions &options) {
  return {
      {{kScaleInput.str(), "Give an input the range that an option states"}},
      [options](ModuleOp module, Recorder &recorder) {
        func::FuncOp entry =
            options.inputRanges.empty() ? nullptr : entryFunction(module);
        for (auto function : module.getOps<func::FuncOp>())
          if (options.setsInputRanges && !options.postTraining &&
              !function.isExternal() &&
              (function == entry ||
               llvm::is_contained(options.allowlist, function.getName())) &&
              failed(scaleInputsOf(function, recorder, options)))
            return failure();
        return success();
      }};
}

Phase scaleRanges(const PrepareOptions &options) {
  Storage storage = options.activations;
  return {
      {Rewrite{"range-to-scale", "Turn a range into a scale and zero point"}
           .on<StatisticsOp>([=](StatisticsOp op, RewriterBase &rewriter) {
             return rangeToScale(op, rewriter, storage);
           }),
       Rewrite{"use-signed-storage", "Store uint8 tensors as int8"}
           .on<tfl::QuantizeOp>(
               [=](tfl::QuantizeOp op, RewriterBase &rewriter) {
                 return storage.isSigned ? useSignedStorage(op, rewriter)
                                         : NoMatch();
               }),
       Rewrite{"return-rounded", "Return a result as its other readers see it"}
           .on<func::ReturnOp>(returnRounded)}};
}

} // namespace irscope
