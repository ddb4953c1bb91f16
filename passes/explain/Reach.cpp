#include "passes/explain/Reach.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Kernels.h"

#include <cmath>

using namespace mlir;

namespace irscope::explanation {

SmallVector<Value> signalsOf(Operation *op) {
  return llvm::filter_to_vector(op->getOperands(), [](Value operand) {
    return Grid::read(operand) && !constantAttr(originOf(operand));
  });
}

bool carriesRange(Operation *op) {
  using namespace tfl;
  return sharesScale(op) ||
         isa<AddOp, SubOp, MeanOp, AbsOp, ReluOp, Relu6Op, Relu1Op, Relu0To1Op,
             LeakyReluOp, PReluOp, GeluOp, HardSwishOp>(op);
}

Value beforeMoves(Value value) {
  constexpr int kFurthest = 8;
  for (int distance = 0; distance < kFurthest; ++distance) {
    Operation *op = value.getDefiningOp();
    if (!op || !sharesScale(op) || signalsOf(op).size() != 1)
      break;
    value = signalsOf(op).front();
  }
  return value;
}

std::vector<double> Reach::ofChannels(const Layer &layer) {
  const LayerFigures *figures = m_weights.of(layer);
  std::optional<Grid> input = Grid::read(layer.input->get());
  if (!figures || !input)
    return {};
  std::vector<float> bias = realBias(layer, figures->channels.size());
  bool clamps = clampsAtZero(layer.op);
  double most = activationOf(layer.op) == "RELU6" ? 6 : INFINITY;
  std::vector<double> reaches;
  for (auto [channel, offset] : llvm::zip(figures->channels, bias))
    reaches.push_back(std::clamp(channel.norm * input->width() / 2 +
                                     (clamps ? offset : std::abs(offset)),
                                 0.0, most));
  return reaches;
}

double Reach::estimate(Operation *op, int depth) {
  if (std::optional<Layer> layer = Layer::of(op)) {
    std::vector<double> reaches = ofChannels(*layer);
    if (reaches.empty())
      return INFINITY;
    return std::ranges::max(reaches) * (clampsAtZero(op) ? 1 : 2);
  }
  bool multiplies = isa<tfl::MulOp>(op);
  if (!multiplies && !carriesRange(op))
    return INFINITY;
  double total = multiplies ? 2 : 0;
  for (Value operand : op->getOperands()) {
    std::optional<Grid> grid = Grid::read(operand);
    if (!grid)
      continue;
    if (multiplies)
      total *= grid->peak();
    else if (sharesScale(op))
      total = std::max(total, width(operand, depth + 1));
    else
      total += width(operand, depth + 1);
  }
  return total > 0 ? total : INFINITY;
}

double Reach::width(Value value, int depth) {
  constexpr int kDeepest = 64;
  if (auto known = m_widths.find(value); known != m_widths.end())
    return known->second;
  std::optional<Grid> grid = Grid::read(value);
  double width = grid ? grid->width() : INFINITY;
  Operation *op = originOf(value).getDefiningOp();
  if (op && depth < kDeepest) {
    // Before a requantize, it had a range of its own.
    if (std::optional<Grid> own = Grid::written(op))
      width = std::min(width, own->width());
    width = std::min(width, estimate(op, depth));
  }
  return m_widths[value] = width;
}

Value Reach::widestSignal(Operation *op) {
  SmallVector<Value> signals = signalsOf(op);
  if (signals.empty())
    return {};
  return *std::ranges::max_element(signals, {},
                                   [&](Value each) { return width(each); });
}

std::optional<Reach::Outlier> Reach::outlierOf(Operation *op) {
  constexpr double kLeastFactor = 8;
  std::optional<Layer> layer = Layer::of(op);
  std::vector<double> reaches;
  if (layer)
    reaches = ofChannels(*layer);
  auto channel = size_t(llvm::max_element(reaches) - reaches.begin());
  if (reaches.empty())
    return std::nullopt;
  double most = reaches[channel];
  llvm::erase(reaches, 0.0);
  double median = medianOf(reaches);
  if (median == 0 || most < kLeastFactor * median)
    return std::nullopt;
  return Outlier{channel, most / median};
}

Value Reach::sourceOf(Value value) {
  constexpr double kMostWidening = 4;
  SmallVector<Value> path;
  while (!m_sources.contains(value)) {
    path.push_back(value);
    Operation *op = originOf(value).getDefiningOp();
    bool handsOn = op && (carriesRange(op) || isa<tfl::MulOp>(op) ||
                          (isa<tfl::DepthwiseConv2DOp>(op) && !outlierOf(op)));
    Value earlier = handsOn ? widestSignal(op) : Value();
    // A constant that is joined in, such as a mask, may be what widens it.
    if (!earlier || width(earlier) * kMostWidening < width(value))
      m_sources[value] = value;
    else
      value = earlier;
  }
  Value source = m_sources[value];
  for (Value passed : path)
    m_sources[passed] = source;
  return source;
}

} // namespace irscope::explanation
