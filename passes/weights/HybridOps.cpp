#include "passes/weights/HybridOps.h"

#include "model/dialect/tfl/LayerOps.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

/// The operands from each first to each last.
std::vector<unsigned>
spans(std::initializer_list<std::pair<unsigned, unsigned>> ends) {
  std::vector<unsigned> operands;
  for (auto [first, last] : ends)
    llvm::append_range(operands, llvm::seq_inclusive(first, last));
  return operands;
}

HybridOp recurrent(std::vector<unsigned> weights) {
  return {.weights = std::move(weights), .needsAsymmetricFlag = true};
}

/// Whether its kernel reads a scale for each channel, even if there is only
/// one.
bool needsChannelScales(Operation *op) {
  auto conv = dyn_cast<tfl::Conv2DOp>(op);
  if (!conv)
    return isa<tfl::DepthwiseConv2DOp>(op);
  // That of a grouped convolution does.
  ArrayRef<int64_t> input = shapeOf(conv.getInput());
  ArrayRef<int64_t> filter = shapeOf(conv.getFilter());
  return input.empty() || filter.empty() || input.back() != filter.back();
}

} // namespace

const HybridOp *HybridOp::of(Operation *op) {
  static const llvm::StringMap<HybridOp> kinds = {
      {"tfl.conv_2d", {.weights = {1}, .channelAxis = 0}},
      {"tfl.depthwise_conv_2d", {.weights = {1}, .channelAxis = 3}},
      {"tfl.transpose_conv", {.weights = {1}, .channelAxis = 0}},
      {"tfl.fully_connected",
       {.weights = {1}, .channelAxis = 0, .needsAsymmetricFlag = true}},
      {"tfl.batch_matmul", {.weights = {1}, .needsAsymmetricFlag = true}},
      {"tfl.embedding_lookup", {.weights = {1}, .channelAxis = 0}},
      {"tfl.gather", {.weights = {0}, .readsIntegers = false}},
      {"tfl.svdf", recurrent({1, 2})},
      {"tfl.unidirectional_sequence_rnn", recurrent({1, 2})},
      {"tfl.lstm", recurrent(spans({{1, 11}, {16, 16}}))},
      {"tfl.unidirectional_sequence_lstm",
       recurrent(spans({{1, 11}, {16, 16}}))},
      {"tfl.bidirectional_sequence_lstm",
       recurrent(spans({{1, 11}, {16, 16}, {18, 28}, {33, 33}, {40, 47}}))}};
  auto found = kinds.find(op->getName().getStringRef());
  return found == kinds.end() ? nullptr : &found->second;
}

std::optional<std::string> hybridObjection(OpOperand &weights) {
  Operation *op = weights.getOwner();
  quant::QuantizedType scale = scaleRead(weights.get());
  Quantization numbers = *quantizationOf(scale);
  if (storageText(scale) != "int8" ||
      llvm::count(numbers.zeroPoints, 0) != numbers.zeroPoints.size())
    return "its hybrid kernel takes only int8 weights with zero point 0";
  if (numbers.axis >= 0 && numbers.axis != HybridOp::of(op)->channelAxis)
    return "its hybrid kernel cannot have scales along that axis";
  if (isa<tfl::SVDFOp>(op))
    return "the converter writes no hybrid SVDF";
  if (numbers.axis < 0 && needsChannelScales(op))
    return "its hybrid kernel needs a scale for each channel";
  return std::nullopt;
}

std::optional<llvm::StringMap<std::string>> customOpSettings(StringRef text) {
  llvm::StringMap<std::string> settings;
  if (text.empty())
    return settings;
  for (StringRef item : llvm::split(text, ',')) {
    auto [code, value] = item.split('=');
    if (code.empty() || value.empty())
      return std::nullopt;
    settings[code] = value;
  }
  return settings;
}

} // namespace irscope
