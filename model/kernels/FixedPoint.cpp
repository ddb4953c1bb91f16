#include "model/kernels/FixedPoint.h"

#include "model/kernels/Checks.h"
#include "model/kernels/Fixed.h"

#include <bit>
#include <cmath>

namespace irscope::kernels {

using Fraction = Fixed<int32_t, 0>;

Multiplier Multiplier::of(double real) {
  require(std::abs(real) < 0x1p31, "its scales are too far apart");
  int exponent = 0;
  int64_t fraction = std::llround(std::frexp(real, &exponent) * 0x1p31);
  if (fraction == int64_t(1) << 31) {
    fraction /= 2;
    ++exponent;
  }
  return exponent < -31 ? Multiplier{}
                        : Multiplier{int32_t(fraction), exponent};
}

std::optional<int> exponentOf(float scale) {
  float exact = std::log2(scale), nearest = std::round(exact);
  return std::abs(exact - nearest) < 1e-3f ? std::optional(int(nearest))
                                           : std::nullopt;
}

Multiplier reciprocal(int32_t value) {
  // The value is (1 + excess) × 2^(31 - headroom).
  int headroom = std::countl_zero(uint32_t(value));
  Fraction excess{int32_t((int64_t(value) << headroom) & INT32_MAX)};
  return {oneOverOnePlus(excess).raw, headroom - 31};
}

int32_t logarithm(int32_t value) {
  constexpr int kValueBits = 12, kSumBits = 6;
  using Sum = Fixed<int32_t, kSumBits>;
  auto constant = Fraction::of;
  auto shiftedUp = [](int64_t raw, int bits) {
    return int32_t(std::min<int64_t>(raw << bits, INT32_MAX));
  };
  auto headroomOf = [](int32_t raw) {
    return std::countl_zero(uint32_t(raw)) - 1;
  };
  const double root = std::sqrt(M_SQRT2);
  Fraction rootHalf = constant(M_SQRT1_2), middle = constant(1 / root);

  // The value is r × 2^(power / 4), where r lies between 1 / sqrt(2) and 1.
  int whole = headroomOf(value);
  int half = headroomOf((Fraction{value} * rootHalf).raw);
  Fraction r{std::min(shiftedUp((Fraction{value << whole} * rootHalf).raw, 1),
                      shiftedUp(value, half))};
  int power =
      std::max(4 * (kValueBits - whole) - 3, 4 * (kValueBits - half) - 1);

  // A rational approximation around the middle of that interval.
  Fraction mean = r.meanWith(middle);
  Fraction q = (r - middle) + (r - middle), square = q * q;
  Fraction above = q * r + q * square * constant(11 * root / 240);
  Fraction below =
      mean * (constant(2 / root - root) + q + constant(root / 20) * square) +
      constant(root / 4) * q;
  Sum sum = Sum{power * (1 << (29 - kSumBits))} * constant(M_LN2) +
            above.as<kSumBits>() * oneOverOnePlus(below);
  return sum.as<5>().raw;
}

Multiplier inverseSquareRoot(int32_t value) {
  if (value <= 1)
    return {INT32_MAX, 0};
  // Scale by a power of four into [2^27, 2^29), whose root is a power of two.
  int pairs = (29 - int(std::bit_width(uint32_t(value)))) >> 1;
  value = pairs >= 0 ? value << 2 * pairs : value >> -2 * pairs;

  // Five Newton steps from 1, with three integer bits.
  using Root = Fixed<int32_t, 3>;
  Root half{roundingShift(value >> 1, 1)};
  Root threeHalves = Root::of(1.5), root = Root::of(1);
  for (int step = 0; step < 5; ++step) {
    Root cube = (root * root * root).as<3>();
    root = (threeHalves * root - half * cube).as<3>();
  }
  root = root * Fraction::of(M_SQRT1_2);
  int exponent = pairs - 11;
  return {root.raw << std::max(exponent, 0), std::min(exponent, 0)};
}

} // namespace irscope::kernels
