#include "passes/explain/WeightFigures.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Quantization.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Visit.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"

#include <cmath>

using namespace mlir;

namespace irscope::explanation {
namespace {

template <class T>
void addRow(std::span<const T> row, int zeroPoint, ChannelFigures &channel,
            std::span<double> inputSums) {
  int64_t sum = 0, magnitudes = 0, squares = 0;
  int peak = 0;
  for (T stored : row) {
    int weight = stored - zeroPoint;
    sum += weight;
    magnitudes += std::abs(weight);
    squares += int64_t(weight) * weight;
    peak = std::max(peak, std::abs(weight));
  }
  for (size_t input = 0; input < inputSums.size(); ++input)
    inputSums[input] += std::abs(row[input] - zeroPoint);
  channel.positive += (sum + magnitudes) / 2;
  channel.negative += (sum - magnitudes) / 2;
  channel.peak = std::max(channel.peak, peak);
  channel.norm += double(squares);
}

std::optional<LayerFigures> measure(const Tensor &weights, int axis) {
  const Quantization *scales = weights.quantization();
  if (!scales || scales->blockSize || axis >= weights.rank() ||
      weights.size() == 0 ||
      (scales->scales.size() > 1 && scales->axis != axis) ||
      !llvm::is_contained({DType::I8, DType::U8, DType::I16}, weights.dtype()))
    return std::nullopt;
  LayerFigures figures{.isPerTensor = scales->scales.size() == 1,
                       .limit = (scales->storageMax - scales->storageMin) / 2,
                       .count = weights.size()};
  int64_t channels = weights.shape()[axis];
  int64_t run = elementCount(std::span(weights.shape()).subspan(axis + 1));
  int64_t row = axis + 1 == weights.rank() ? 1 : weights.shape().back();
  figures.channels.resize(channels);
  figures.inputMeans.resize(row > 1 ? row : 0);
  visitAmong<int8_t, uint8_t, int16_t>(weights.dtype(), [&]<class T> {
    for (int64_t start = 0; start < weights.size(); start += row) {
      int64_t channel = start / run % channels;
      addRow(weights.values<T>().subspan(start, row),
             int(scales->zeroPoints[figures.isPerTensor ? 0 : channel]),
             figures.channels[channel], figures.inputMeans);
    }
  });
  for (double &sum : figures.inputMeans)
    sum *= double(row) / double(weights.size());
  for (auto [index, channel] : llvm::enumerate(figures.channels)) {
    channel.scale = scales->scales[figures.isPerTensor ? 0 : index];
    channel.norm = std::sqrt(channel.norm) * channel.scale;
  }
  return figures;
}

/// The stored numbers, or those that a Quantize of float weights would give.
std::optional<Tensor> integersOf(Value constant, quant::QuantizedType scale) {
  std::optional<Tensor> data = readConstant(constant);
  if (!data || data->quantization())
    return data;
  std::optional<DType> storage = dtypeOf(scale);
  if (!storage || data->dtype() != DType::F32)
    return std::nullopt;
  try {
    return quantizeInFloat(*data, *storage, *quantizationOf(scale));
  } catch (const Error &) {
    return std::nullopt;
  }
}

} // namespace

const LayerFigures *WeightFigures::of(const Layer &layer) {
  quant::QuantizedType scale = scaleRead(layer.weights->get());
  Value constant = originOf(layer.weights->get());
  ElementsAttr data = constantAttr(constant);
  if (!scale || !data)
    return nullptr;
  auto [entry, isNew] =
      m_known.try_emplace({data.getAsOpaquePointer(),
                           scale.getAsOpaquePointer(), layer.channelAxis});
  if (isNew)
    if (std::optional<Tensor> integers = integersOf(constant, scale))
      entry->second = measure(*integers, layer.channelAxis);
  return entry->second ? &*entry->second : nullptr;
}

std::vector<float> realBias(const Layer &layer, size_t channels) {
  std::vector<float> bias(channels);
  if (std::optional<Tensor> data = readConstant(originOf(layer.bias->get()));
      data && size_t(data->size()) == channels &&
      (isFloat(data->dtype()) || data->quantization()))
    llvm::copy(realValues(*data).values<float>(), bias.begin());
  return bias;
}

bool clampsAtZero(Operation *op) {
  return activationOf(op) == "RELU" || activationOf(op) == "RELU6";
}

double medianOf(std::vector<double> values) {
  if (values.empty())
    return 0;
  // The lower of two, which is the one that an outlier beside it would ruin.
  auto middle = values.begin() + std::ptrdiff_t(values.size() - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

} // namespace irscope::explanation
