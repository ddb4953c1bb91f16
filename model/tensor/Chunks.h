#pragma once

#include "model/tensor/Visit.h"

#include <algorithm>
#include <cmath>

/// Reads tensors of any real type as one wide type, a chunk at a time, so that
/// no loop is needed for each pair of types, and no copy of the whole.
namespace irscope {

/// As std::round, in a form that the compiler vectorizes.
inline double roundedAwayFromZero(double value) {
  // A double of this size has no fraction, so adding it rounds to even.
  constexpr double kRounder = 0x1p52;
  double size = std::abs(value), even = size + kRounder - kRounder;
  double whole = even + (size - even == 0.5 ? 1.0 : 0.0);
  return std::copysign(size < kRounder ? whole : size, value);
}

/// Fills `chunk` with the elements from `first` on.
template <class Wide>
void readChunk(const Tensor &from, int64_t first, std::span<Wide> chunk) {
  visitReal(from.dtype(), [&]<class T> {
    const T *source = from.values<T>().data() + first;
    for (Wide &value : chunk)
      value = Wide(*source++);
  });
}

/// Calls `visit(first, chunk)`, which may change the chunk.
template <class Wide, class Visit>
void forEachChunk(const Tensor &from, Visit visit) {
  constexpr int64_t kChunk = 1024;
  Wide buffer[kChunk];
  for (int64_t first = 0; first < from.size(); first += kChunk) {
    std::span chunk(buffer, std::min(kChunk, from.size() - first));
    readChunk(from, first, chunk);
    visit(first, chunk);
  }
}

/// Follows a tensor's scales through its chunks, in order.
class ScaleCursor {
public:
  /// The quantization must fit the shape, and outlive this.
  ScaleCursor(const Quantization &quantization, const Shape &shape)
      : m_quantization(quantization),
        m_run(quantization.scales.size() == 1
                  ? std::max<int64_t>(elementCount(shape), 1)
              : quantization.blockSize ? quantization.blockSize
                                       : elementCount(std::span(shape).subspan(
                                             quantization.axis + 1))) {}

  /// Replaces each value with `formula(value, scale, zeroPoint)`.
  template <class Formula> void map(std::span<double> chunk, Formula formula) {
    while (!chunk.empty()) {
      int64_t count = std::min<int64_t>(m_left, chunk.size());
      double scale = m_quantization.scales[m_channel];
      auto zeroPoint = double(m_quantization.zeroPoints[m_channel]);
      for (double &value : chunk.first(count))
        value = formula(value, scale, zeroPoint);
      chunk = chunk.subspan(count);
      m_left -= count;
      if (m_left == 0) {
        m_left = m_run;
        if (++m_channel == m_quantization.scales.size())
          m_channel = 0;
      }
    }
  }

private:
  const Quantization &m_quantization;
  /// How many neighbouring elements share a scale.
  int64_t m_run, m_left = m_run;
  size_t m_channel = 0;
};

inline constexpr auto kDequantizing = [](double value, double scale,
                                         double zeroPoint) {
  return scale * (value - zeroPoint);
};

} // namespace irscope
