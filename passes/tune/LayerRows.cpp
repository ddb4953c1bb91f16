#include "passes/tune/LayerRows.h"

#include "model/Hash.h"
#include "model/dialect/tfl/LayerOps.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Convert.h"

using namespace mlir;

namespace irscope {
namespace {

kernels::Window windowOf(Operation *op) {
  auto number = [op](StringRef name) {
    auto attribute = op->getAttrOfType<IntegerAttr>(name);
    return attribute ? attribute.getInt() : 1;
  };
  return {
      .padding = op->getAttrOfType<StringAttr>("padding") == "SAME"
                     ? kernels::Padding::Same
                     : kernels::Padding::Valid,
      .strides = {number("stride_h"), number("stride_w")},
      .dilations = {number("dilation_h_factor"), number("dilation_w_factor")}};
}

} // namespace

std::optional<LayerRows> LayerRows::of(const Layer &layer, const Shape &input,
                                       const Shape &weights,
                                       const Shape &resultShape) {
  if (weights.size() < 2 || elementCount(weights) == 0 ||
      elementCount(input) == 0)
    return std::nullopt;
  LayerRows rows;
  if (isa<tfl::FullyConnectedOp>(layer.op)) {
    rows.m_outputs = weights[0];
    rows.m_channels = weights[1];
    rows.m_images = elementCount(input) / weights[1];
    return weights.size() == 2 && rows.m_images > 0 ? std::optional(rows)
                                                    : std::nullopt;
  }
  rows.m_isDepthwise = isa<tfl::DepthwiseConv2DOp>(layer.op);
  rows.m_isTransposed = isa<tfl::TransposeConvOp>(layer.op);
  // A transposed convolution's window moves over its result.
  const Shape &swept = rows.m_isTransposed ? resultShape : input;
  if (input.size() != 4 || weights.size() != 4 || swept.size() != 4)
    return std::nullopt;
  kernels::Window window = windowOf(layer.op);
  rows.m_down = window.sweep(0, swept[1], weights[1]);
  rows.m_across = window.sweep(1, swept[2], weights[2]);
  if (rows.m_isTransposed) {
    rows.m_down.output = swept[1];
    rows.m_across.output = swept[2];
    rows.m_down.input = input[1];
    rows.m_across.input = input[2];
  }
  rows.m_height = rows.m_down.output;
  rows.m_width = rows.m_across.output;
  rows.m_images = input[0];
  rows.m_channels = input[3];
  rows.m_outputs = weights[layer.channelAxis];
  rows.m_groups = rows.m_isDepthwise ? input[3] : input[3] / weights[3];
  if (rows.m_groups == 0 || rows.m_outputs % rows.m_groups != 0 ||
      rows.rowsPerSample() <= 0 ||
      rows.width() / rows.m_groups * rows.m_outputs != elementCount(weights))
    return std::nullopt;
  return rows;
}

std::vector<LayerRows::Part> LayerRows::parts(int64_t mostColumns) const {
  int64_t inputs = m_channels / m_groups, outputs = m_outputs / m_groups;
  int64_t depth = width() / m_groups, taps = depth / inputs;
  int64_t blocks = llvm::divideCeil(depth, mostColumns);
  std::vector<Part> parts;
  for (int64_t group = 0; group < m_groups; ++group)
    for (int64_t block = 0; block < blocks; ++block) {
      Part &part = parts.emplace_back(group * outputs, outputs);
      // A channel's taps are the most alike, so they stay together.
      std::vector<int64_t> offsets;
      for (int64_t at = depth * block / blocks;
           at < depth * (block + 1) / blocks; ++at) {
        int64_t tap = at % taps, input = at / taps;
        part.columns.push_back(tap * m_channels + group * inputs + input);
        offsets.push_back(m_isDepthwise ? tap * m_outputs
                                        : tap * inputs + input);
      }
      for (int64_t output = 0; output < outputs; ++output)
        for (int64_t offset : offsets)
          part.weights.push_back(offset + (part.firstChannel + output) *
                                              (m_isDepthwise ? 1 : depth));
    }
  return parts;
}

int64_t LayerRows::source(const kernels::Sweep &sweep, int64_t at,
                          int64_t tap) const {
  int64_t position = sweep.position(at, tap);
  if (m_isTransposed) {
    position = at + sweep.before - tap;
    position = position % sweep.stride == 0 ? position / sweep.stride : -1;
  }
  return sweep.holds(position) ? position : -1;
}

Tensor LayerRows::gather(ArrayRef<Tensor> inputs, int64_t count) const {
  Tensor rows = Tensor::zeros(DType::F32, {count, width()});
  auto samples = int64_t(inputs.size());
  parallelFor(samples, [&](size_t sample) {
    Tensor real = realValues(inputs[sample]);
    int64_t first = count * int64_t(sample) / samples;
    int64_t own = count * int64_t(sample + 1) / samples - first;
    for (int64_t row = 0; row < own; ++row) {
      // One at random from each stretch, so that no stride skips a column.
      int64_t start = rowsPerSample() * row / own;
      int64_t length = rowsPerSample() * (row + 1) / own - start;
      auto pixel = int64_t(start + Hash().add(first + row) % length);
      int64_t image = pixel / m_width / m_height;
      float *to = &rows.mutableValues<float>()[(first + row) * width()];
      for (int64_t down = 0; down < m_down.taps; ++down)
        for (int64_t across = 0; across < m_across.taps;
             ++across, to += m_channels) {
          int64_t y = source(m_down, pixel / m_width % m_height, down);
          int64_t x = source(m_across, pixel % m_width, across);
          if (y >= 0 && x >= 0)
            std::copy_n(
                &real.values<
                    float>()[((image * m_down.input + y) * m_across.input + x) *
                             m_channels],
                m_channels, to);
        }
    }
  });
  return rows;
}

} // namespace irscope
