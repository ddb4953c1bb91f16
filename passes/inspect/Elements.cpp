#include "passes/inspect/Elements.h"

#include "model/tensor/Chunks.h"

#include <cstring>

namespace irscope::inspection {

Channels Channels::along(const Shape &shape, int axis) {
  if (axis < 0 || elementCount(shape) == 0)
    return {};
  return {shape[axis], elementCount(std::span(shape).subspan(axis + 1))};
}

Channels Channels::ofScales(const Tensor &tensor) {
  const Quantization &quantization = *tensor.quantization();
  int64_t count = quantization.scales.size();
  int axis = quantization.axis;
  if (count == 1)
    return {};
  if (quantization.blockSize > 0 &&
      count * quantization.blockSize == tensor.size())
    return {count, quantization.blockSize};
  if (quantization.blockSize == 0 && axis >= 0 && axis < tensor.rank() &&
      tensor.shape()[axis] == count)
    return along(tensor.shape(), axis);
  throw Error("Its " + std::to_string(count) + " scales do not fit its shape.");
}

Elements::Elements(Tensor tensor, bool stored)
    : m_tensor(std::move(tensor)),
      m_quantization(stored ? nullptr : m_tensor.quantization()) {
  DType dtype = m_tensor.dtype();
  if (dtype == DType::String || dtype == DType::C64 || dtype == DType::C128)
    throw Error("Only real numbers can be shown, and its elements are " +
                std::string(nameOf(dtype)) + ".");
  if (m_quantization)
    m_scales = Channels::ofScales(m_tensor);
}

double Elements::spacing() const {
  if (m_quantization)
    return m_scales.count == 1 ? m_quantization->scales[0] : 0;
  return isFloat(m_tensor.dtype()) ? 0 : 1;
}

std::vector<double> Elements::piece(int64_t first) const {
  std::vector<double> values =
      widen(m_tensor.bytes().data() + first * byteWidth(m_tensor.dtype()),
            std::min(kPiece, size() - first));
  if (m_quantization) {
    ChannelCursor channel(m_scales, first);
    for (double &value : values)
      value = real(value, channel.next());
  }
  return values;
}

std::vector<double> Elements::at(std::span<const int64_t> elements) const {
  size_t width = byteWidth(m_tensor.dtype());
  const std::byte *source = m_tensor.bytes().data();
  std::vector<std::byte> gathered(elements.size() * width);
  for (size_t i = 0; i < elements.size(); ++i)
    std::memcpy(&gathered[i * width], source + elements[i] * width, width);
  std::vector<double> values = widen(gathered.data(), elements.size());
  if (m_quantization)
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = real(values[i], m_scales.of(elements[i]));
  return values;
}

std::vector<double> Elements::widen(const void *data, int64_t count) const {
  std::vector<double> values(count);
  readChunk(Tensor::view(m_tensor.dtype(), {count}, data), 0,
            std::span(values));
  return values;
}

double Elements::real(double stored, int64_t channel) const {
  return m_quantization->scales[channel] *
         (stored - double(m_quantization->zeroPoints[channel]));
}

} // namespace irscope::inspection
