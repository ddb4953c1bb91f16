#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"
#include "passes/quant/Prepare.h"
#include "passes/rewrite/Recorder.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kFixScale = "fix-output-scale";
constexpr StringLiteral kShareScale = "share-scale";
constexpr StringLiteral kRequantize = "requantize";

constexpr StringLiteral kMoveScales = "move-channel-scales";
constexpr StringLiteral kCoverInputs = "cover-concatenation";

Outcome fixScale(Operation *op, RewriterBase &rewriter, Storage storage) {
  Value result = op->getResult(0);
  // The converter spends all 16 bits on a Logistic's 0 to 1. The kernel does
  // not, which tfl-quantize makes up for.
  storage.floatSteps = false;
  quant::QuantizedType scale =
      storage.bits == 16 && isa<tfl::LogisticOp>(op)
          ? scaleType(op->getContext(), storage, {0x1p-16}, {storage.min()})
          : fixedScale(op, storage.bits, storage.isSigned);
  quant::QuantizedType old = scaleWritten(result);
  if (!isFloatTensor(result) || result.use_empty() ||
      (old && isSameScale(old, scale)))
    return NoMatch();
  giveResultScale(rewriter, result, scale);
  return applied(op, gaveText(result, scale),
                 "The range of TFLite's " + titleOf(op) +
                     " is fixed, whatever was measured.");
}

Outcome moveScales(Operation *op, RewriterBase &rewriter, Value source) {
  Value result = op->getResult(0);
  quant::QuantizedType scale = movedChannelScales(op);
  if (!scale)
    return refuse(op, mentionTensor(source) +
                          " has a scale for each channel, which " +
                          mention(op) + " cannot pass on");
  if (scaleWritten(result) || result.use_empty())
    return NoMatch();
  giveScale(rewriter, result, scale, /*isVolatile=*/false);
  return applied(op, gaveText(result, scale),
                 "They are its input's, and follow the channels to axis " +
                     Twine(quantizationOf(scale)->axis) + ".");
}

/// TFLite's uint8 Concatenation rescales its inputs, so they keep their scales.
bool keepsInputScales(Operation *op) {
  if (!isa<tfl::ConcatenationOp>(op))
    return false;
  for (OpOperand *operand : floatOperands(op))
    if (quant::QuantizedType scale = scaleRead(operand->get()))
      return canRequantize(scale) && storageText(scale) == "uint8";
  return false;
}

/// The scale whose range holds those of all of a concatenation's inputs.
quant::QuantizedType scaleOverInputs(Operation *op) {
  SmallVector<quant::UniformQuantizedType> scales;
  for (Value operand : op->getOperands())
    if (auto scale =
            dyn_cast_or_null<quant::UniformQuantizedType>(scaleRead(operand)))
      scales.push_back(scale);
  if (scales.size() == 1)
    return scales.front();
  Range all;
  for (quant::UniformQuantizedType scale : scales) {
    Range own = rangeOfScale(scale);
    all = {std::min(all.min, own.min), std::max(all.max, own.max)};
  }
  Quantization numbers = *quantizationOf(scales.front());
  double step =
      (all.max - all.min) / double(numbers.storageMax - numbers.storageMin);
  numbers.scales = {step};
  numbers.zeroPoints = {int64_t(double(numbers.storageMin) - all.min / step)};
  return scaleLike(scales.front(), numbers);
}

/// The scale that all of an op's tensors are to have, and the one that has it.
struct Source {
  quant::QuantizedType scale;
  Value tensor;
};

/// The converter's choice: a lone operand's, else a lone result's, else the
/// first that there is.
Source sourceOf(Operation *op) {
  Source read, written;
  for (OpOperand *operand : floatOperands(op))
    if (!read.scale)
      read = {scaleRead(operand->get()), originOf(operand->get())};
  for (Value result : floatResults(op))
    if (!written.scale)
      written = {scaleWritten(result), result};
  bool prefersResult = op->getNumOperands() > 1 && op->getNumResults() == 1;
  return (prefersResult && written.scale) || !read.scale ? written : read;
}

class Propagation {
public:
  Propagation(Block &block, Recorder &recorder)
      : m_ops(opsWhere(block, sharesScale)), m_recorder(recorder) {
    for (Operation *op : m_ops) {
      if (Source source = sourceOf(op); source.scale)
        m_firstChoices[op] = source;
      if (keepsInputScales(op))
        m_rescaling.insert(op);
    }
  }

  void run() {
    // Downwards first, where nothing can conflict, as people read a model.
    for (Operation *op : m_ops)
      if (auto inputs = floatOperands(op);
          inputs.size() == 1 && scaleRead(inputs[0]->get()))
        settle(op);
    // Then upwards, so that the last of two concatenations sets a shared input.
    m_pending = m_ops;
    while (!m_pending.empty() && !m_recorder.finished()) {
      Operation *op = m_pending.back();
      m_pending.pop_back();
      settle(op);
    }
  }

private:
  void settle(Operation *op) {
    Source source = m_firstChoices.lookup_or(op, sourceOf(op));
    if (!source.scale || !m_settled.insert(op).second)
      return;
    if (!isa<quant::UniformQuantizedType>(source.scale)) {
      revisitAround(op->getResult(0));
      m_recorder.step(kMoveScales, op, [&](RewriterBase &rewriter) {
        return moveScales(op, rewriter, source.tensor);
      });
      return;
    }
    bool rescales = m_rescaling.contains(op);
    if (rescales)
      source = {coverInputs(op), op->getResult(0)};
    if (!source.scale)
      return;
    std::string from = mentionTensor(source.tensor);
    for (OpOperand *operand : floatOperands(op))
      if (!rescales || !scaleRead(operand->get()))
        share(op, operand->get(), scaleRead(operand->get()), source.scale, from,
              [&](RewriterBase &rewriter) {
                giveScale(rewriter, *operand, source.scale);
                return operand->get();
              });
    for (Value result : floatResults(op))
      if (!result.use_empty())
        share(op, result, scaleWritten(result), source.scale, from,
              [&](RewriterBase &rewriter) {
                giveResultScale(rewriter, result, source.scale);
                return result;
              });
  }

  /// The scale of a uint8 concatenation's result, which it gets if it has none.
  quant::QuantizedType coverInputs(Operation *op) {
    Value result = op->getResult(0);
    if (!scaleWritten(result) && !result.use_empty()) {
      revisitAround(result);
      m_recorder.step(kCoverInputs, op, [&](RewriterBase &rewriter) {
        quant::QuantizedType scale = scaleOverInputs(op);
        giveScale(rewriter, result, scale);
        return applied(op, gaveText(result, scale),
                       "Its range holds those of its inputs, which TFLite's "
                       "uint8 Concatenation rescales.");
      });
    }
    return scaleWritten(result);
  }

  /// One step, in which `give` puts `scale` on a tensor and returns it.
  void share(Operation *op, Value tensor, quant::QuantizedType old,
             quant::QuantizedType scale, const std::string &from,
             function_ref<Value(RewriterBase &)> give) {
    if (old && isSameScale(old, scale))
      return;
    if (!old)
      revisitAround(tensor);
    m_recorder.step(old ? kRequantize : kShareScale, op, [&](auto &rewriter) {
      bool isResult = tensor.getDefiningOp() == op;
      std::string name = mentionTensor(give(rewriter));
      if (isResult && op->getNumResults() == 1)
        name = "it";
      std::string rule =
          mention(op) + (isResult
                             ? "'s result must share its input's scale, so "
                             : "'s inputs must share its scale, so ");
      std::string why = "TFLite's " + titleOf(op) +
                        " does not rescale. The scale comes from " + from + ".";
      if (!old)
        return applied(op, rule + name + " gets " + scaleText(scale) + ".",
                       why);
      return applied(op,
                     rule + name + " is requantized between " + scaleText(old) +
                         " and " + scaleText(scale) + ".",
                     why);
    });
  }

  void revisitAround(Value tensor) {
    Operation *producer = tensor.getDefiningOp();
    if (producer && producer->getNumOperands() == 0)
      return;
    if (producer && sharesScale(producer))
      m_pending.push_back(producer);
    llvm::copy_if(readersOf(tensor), std::back_inserter(m_pending),
                  sharesScale);
  }

  std::vector<Operation *> m_ops;
  Recorder &m_recorder;
  std::vector<Operation *> m_pending;
  /// A scale that a tensor had from the start beats one that it was passed.
  DenseMap<Operation *, Source> m_firstChoices;
  DenseSet<Operation *> m_rescaling;
  DenseSet<Operation *> m_settled;
};

} // namespace

Phase propagateScales(const PrepareOptions &options) {
  return forEachBlock(
      {{kFixScale.str(), "Give a result the scale that its kernel dictates"},
       {kShareScale.str(), "Pass a scale across an op that does not rescale"},
       {kRequantize.str(), "Convert between two scales that must be one"},
       {kMoveScales.str(),
        "Pass channels' scales across a Transpose or a Reshape"},
       {kCoverInputs.str(),
        "Give a uint8 Concatenation the range of all its inputs"}},
      [options](Block &block, Recorder &recorder) {
        Propagation propagation(block, recorder);
        if (options.infersScales(block))
          for (Operation *op : opsWhere(block, hasFixedScale))
            recorder.step(kFixScale, op, [&](RewriterBase &rewriter) {
              return fixScale(op, rewriter, options.activations);
            });
        propagation.run();
      });
}

} // namespace irscope
