#include "model/kernels/Softmax.h"

#include "model/kernels/Checks.h"
#include "model/kernels/Fixed.h"
#include "model/kernels/Rows.h"
#include "model/kernels/Tables.h"

namespace irscope::kernels {
namespace {

/// Differences from a row's maximum have this many integer bits, and the sum of
/// their exponentials has that many.
constexpr int kDifferenceBits = 5, kSumBits = 12;

/// The exponentials of an 8-bit row, by the gap to its maximum.
struct Exponentials {
  Multiplier toDifference;
  /// Any wider gap gives 0.
  int64_t radius;
  std::array<int32_t, 256> ofGap{};

  Exponentials(const Tensor &input, float beta) {
    requireEightBits(input);
    double factor =
        std::ldexp(double(beta) * Affine(input).scale, 31 - kDifferenceBits);
    require(factor > 1, "its input's scale is too small");
    toDifference = Multiplier::of(std::min<double>(factor, INT32_MAX));
    radius = int64_t((1 << kDifferenceBits) - 1) << (31 - kDifferenceBits) >>
             toDifference.exponent;
    for (int gap = 0; gap < 256 && gap <= radius; ++gap)
      ofGap[gap] =
          exponential(Fixed<int32_t, kDifferenceBits>{toDifference(-gap)}).raw;
  }

  /// Turns the row into gaps.
  int32_t sumOver(std::span<int32_t> row) const {
    int32_t top = std::ranges::max(row);
    int64_t sum = 0;
    for (int32_t &value : row)
      sum += roundingShift(ofGap[value = top - value], kSumBits);
    require(sum <= INT32_MAX, "the sum of its exponentials overflows");
    return int32_t(sum);
  }
};

Tensor softmaxOf8Bits(const Tensor &input, float beta, const Element &result) {
  Affine to(result);
  int resultBits = 8 * int(byteWidth(result.dtype));
  require(to.zeroPoint == to.low &&
              std::abs(std::ldexp(to.scale, resultBits) - 1) < 1e-3,
          "its result's scale and zero point must span 0 to 1");
  Exponentials exponentials(input, beta);
  return mapRows<int32_t>(input, result.dtype, [&](std::span<int32_t> row) {
    Multiplier inverse = reciprocal(exponentials.sumOver(row));
    inverse.exponent += resultBits - kSumBits;
    for (int32_t &value : row)
      value = to.stored(inverse(exponentials.ofGap[value]));
  });
}

Tensor softmaxOf16Bits(const Tensor &input, float beta, const Element &result) {
  require(result.dtype == DType::I16 && Affine(result).zeroPoint == 0 &&
              std::abs(Affine(result).scale * 32768 - 1) < 1e-3,
          "its result's scale and zero point must span -1 to 1");
  // The first spans -10 to 0, and the second 0 to 1.
  static const InterpolatedTable exponential(
      10.0 / UINT16_MAX, INT16_MAX, 2.0,
      std::function([](double x) { return std::exp(x); }));
  static const InterpolatedTable inverseOfOnePlus(
      1.0 / UINT16_MAX, INT16_MIN, 2.0,
      std::function([](double x) { return 1 / (1 + x); }));
  auto rescale =
      Multiplier::of(Affine(input).scale * beta / (10.0 / UINT16_MAX));
  return mapRows<int32_t>(input, DType::I16, [&](std::span<int32_t> row) {
    int32_t top = std::ranges::max(row);
    int64_t sum = 0;
    for (int32_t &value : row)
      sum += value = exponential(std::min(rescale(value - top), 0) + INT16_MAX);
    require(sum > 0 && sum <= INT32_MAX,
            "the sum of its exponentials overflows");
    int headroom = std::countl_zero(uint32_t(sum)), shift = 31 - headroom;
    int64_t inverse = inverseOfOnePlus(
        int32_t(((sum << (headroom - 1)) + (1 << 13)) >> 14) - (3 << 15));
    for (int32_t &value : row)
      value = int32_t(std::clamp<int64_t>(
          (value * inverse + (int64_t(1) << shift >> 1)) >> shift, 0,
          INT16_MAX));
  });
}

/// The result spans -16 to 0.
Tensor logSoftmaxOf8Bits(const Tensor &input, const Element &result) {
  constexpr int kResultBits = 4;
  requireEightBits(input, result);
  Affine to(result);
  require(to.zeroPoint == to.high && to.scale == 1.f / 16,
          "its result's scale and zero point must span -16 to 0");
  Exponentials exponentials(input, 1);
  Multiplier forward = exponentials.toDifference;
  auto backward =
      Multiplier::of(std::ldexp(1, 31 - forward.exponent) / forward.fraction);
  return mapRows<int32_t>(input, result.dtype, [&](std::span<int32_t> row) {
    int32_t logSum = logarithm(exponentials.sumOver(row));
    int64_t limit = std::min(exponentials.radius + 1,
                             -int64_t(backward(logSum + INT32_MIN)));
    for (int32_t &gap : row)
      gap = gap < limit
                ? to.stored(roundingShift(forward(-gap) - logSum,
                                          31 - kDifferenceBits - kResultBits))
                : to.low;
  });
}

} // namespace

Tensor softmax(const Tensor &input, float beta, const Element &result) {
  if (input.quantization())
    return (input.dtype() == DType::I16 ? softmaxOf16Bits
                                        : softmaxOf8Bits)(input, beta, result);
  return mapRows<float>(input, input.dtype(), [=](std::span<float> row) {
    float top = std::ranges::max(row);
    double sum = 0;
    for (float &value : row)
      sum += value = std::exp((value - top) * beta);
    for (float &value : row)
      value /= float(sum);
  });
}

Tensor logSoftmax(const Tensor &input, const Element &result) {
  if (input.quantization())
    return logSoftmaxOf8Bits(input, result);
  return mapRows<float>(input, input.dtype(), [](std::span<float> row) {
    float top = std::ranges::max(row);
    double sum = 0;
    for (float &value : row)
      sum += std::exp(value -= top);
    auto logSum = float(std::log(sum));
    for (float &value : row)
      value -= logSum;
  });
}

} // namespace irscope::kernels
