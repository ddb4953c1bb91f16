#include "passes/compare/Rounding.h"

#include "model/tensor/Convert.h"

namespace irscope::comparison {

Range rangeOfGrid(const Quantization &grid) {
  return {grid.scales[0] * double(grid.storageMin - grid.zeroPoints[0]),
          grid.scales[0] * double(grid.storageMax - grid.zeroPoints[0])};
}

Tensor roundedTo(const Tensor &numbers, const Quantization &grid) {
  // A float of this size has no fraction, so adding it rounds in a way that
  // the compiler can vectorize.
  constexpr float kRounder = 0x1.8p23;
  constexpr double kMostLevels = 1 << 16;
  if (grid.scales.size() != 1 || !std::isnormal(float(grid.scales[0])) ||
      double(grid.storageMax) - double(grid.storageMin) > kMostLevels)
    return realValues(quantize(numbers, DType::I64, grid));
  auto scale = float(grid.scales[0]),
       low = float(grid.storageMin - grid.zeroPoints[0]),
       high = float(grid.storageMax - grid.zeroPoints[0]);
  Tensor result = Tensor::allocate(DType::F32, numbers.shape());
  std::ranges::transform(numbers.values<float>(),
                         result.mutableValues<float>().begin(),
                         [=](float value) {
                           float steps = value / scale;
                           steps = steps > low ? steps : low;
                           steps = steps < high ? steps : high;
                           return (steps + kRounder - kRounder) * scale;
                         });
  return result;
}

void Rounding::add(const Tensor &numbers, const Quantization &grid) {
  Tensor rounded = roundedTo(numbers, grid);
  error.add(numbers, rounded);
  auto step = float(grid.scales[0]);
  const float *after = rounded.values<float>().data();
  int64_t lost = 0;
  for (float value : numbers.values<float>()) {
    float kept = *after++;
    lost += int(kept == 0) & int(value != 0);
    if (float cut = std::abs(value - kept); cut > step) [[unlikely]] {
      ++clipped;
      clippingNoise += double(cut) * cut;
    }
  }
  vanished += lost;
}

void Rounding::merge(const Rounding &other) {
  error.merge(other.error);
  clipped += other.clipped;
  clippingNoise += other.clippingNoise;
  vanished += other.vanished;
}

double Rounding::vanishedShare() const {
  return vanished ? double(vanished) / double(error.whole().nonzero) : 0;
}

double Rounding::roughNoise() const {
  // A few huge values, such as a mask's, hide that all of the others are lost.
  // Some small values always vanish, so only a large share counts.
  return std::max(error.relativeNoise(),
                  error.axis().areShares ? 0 : std::pow(vanishedShare(), 4));
}

} // namespace irscope::comparison
