#pragma once

#include "model/kernels/FixedPoint.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace irscope::kernels {

/// A number with a sign, `IntegerBits`, and the rest of `Raw` as its fraction.
/// This file rounds at the points where TFLite's integer kernels do, so the
/// order of its operations matters to the last bit.
template <class Raw, int IntegerBits> struct Fixed {
  using Limits = std::numeric_limits<Raw>;
  static constexpr int kFractionBits = Limits::digits - IntegerBits;

  static Fixed saturated(int64_t raw) {
    return {Raw(std::clamp<int64_t>(raw, Limits::min(), Limits::max()))};
  }
  /// The nearest to `real`. Without integer bits, 1 is one step short.
  static Fixed of(double real) {
    return saturated(std::llround(std::ldexp(real, kFractionBits)));
  }

  /// These wrap around.
  Fixed operator+(Fixed other) const { return {Raw(int64_t(raw) + other.raw)}; }
  Fixed operator-(Fixed other) const { return {Raw(int64_t(raw) - other.raw)}; }
  Fixed operator-() const { return Fixed() - *this; }

  /// Rounds half up.
  template <int OtherBits> auto operator*(Fixed<Raw, OtherBits> other) const {
    constexpr int64_t kHalf = int64_t(1) << (Limits::digits - 1);
    return Fixed<Raw, IntegerBits + OtherBits>::saturated(
        (int64_t(raw) * other.raw + kHalf) >> Limits::digits);
  }

  Fixed saturatedSum(Fixed other) const {
    return saturated(int64_t(raw) + other.raw);
  }
  Fixed meanWith(Fixed other) const {
    int64_t sum = int64_t(raw) + other.raw;
    return {Raw((sum + (sum >= 0)) >> 1)};
  }
  Fixed timesPowerOfTwo(int exponent) const {
    return saturated(exponent < 0 ? roundingShift(raw, -exponent)
                                  : int64_t(raw) << exponent);
  }
  /// The same number with other integer bits.
  template <int Bits> Fixed<Raw, Bits> as() const {
    return {timesPowerOfTwo(IntegerBits - Bits).raw};
  }

  Raw raw = 0;
};

/// e^x for x <= 0.
template <class Raw, int IntegerBits>
Fixed<Raw, 0> exponential(Fixed<Raw, IntegerBits> x) {
  using Fraction = Fixed<Raw, 0>;
  static const Fraction one = Fraction::of(1), eighth = Fraction::of(0.125),
                        third = Fraction::of(1.0 / 3),
                        atCentre = Fraction::of(std::exp(-0.125));
  static const auto ofPowers = [] {
    std::array<Fraction, IntegerBits + 2> all;
    for (double power = 0.25; Fraction &each : all)
      each = Fraction::of(std::exp(-std::exchange(power, 2 * power)));
    return all;
  }();
  if (x.raw == 0)
    return one;

  // x is `rest` less a number of quarters, with `rest` in [-1/4, 0).
  constexpr int kQuarterBit = x.kFractionBits - 2, kQuarter = 1 << kQuarterBit;
  Fixed<Raw, IntegerBits> rest{Raw((x.raw & (kQuarter - 1)) - kQuarter)};
  int quarters = (rest - x).raw >> kQuarterBit;

  // Taylor's series around -1/8, to the fourth power.
  Fraction d = rest.template as<0>() + eighth, square = d * d;
  Fraction highest = (square * square).timesPowerOfTwo(-2) + square * d;
  Fraction series = d + (highest * third + square).timesPowerOfTwo(-1);
  Fraction result = atCentre.saturatedSum(atCentre * series);
  for (size_t bit = 0; bit < ofPowers.size(); ++bit)
    if (quarters >> bit & 1)
      result = result * ofPowers[bit];
  return result;
}

/// 2 / (1 + x) for x in [0, 1], by three Newton steps from the best line.
template <class Raw> Fixed<Raw, 2> twoOverOnePlus(Fixed<Raw, 0> x) {
  using Wide = Fixed<Raw, 2>;
  static const Wide one = Wide::of(1), intercept = Wide::of(48.0 / 17),
                    slope = Wide::of(-32.0 / 17);
  Fixed<Raw, 0> divisor = x.meanWith({Wide::Limits::max()});
  Wide guess = intercept + divisor * slope;
  for (int step = 0; step < 3; ++step)
    guess = guess + (guess * (one - divisor * guess)).template as<2>();
  return guess;
}

/// 1 / (1 + x) for x in [0, 1].
template <class Raw> Fixed<Raw, 0> oneOverOnePlus(Fixed<Raw, 0> x) {
  return {twoOverOnePlus(x).timesPowerOfTwo(1).raw};
}

template <class Raw, int IntegerBits>
Fixed<Raw, 0> logistic(Fixed<Raw, IntegerBits> x) {
  using Fraction = Fixed<Raw, 0>;
  if (x.raw == 0)
    return Fraction::of(0.5);
  Fraction upper = oneOverOnePlus(exponential(x.raw < 0 ? x : -x));
  return x.raw > 0 ? upper : Fraction{Fraction::Limits::max()} - upper;
}

template <class Raw, int IntegerBits>
Fixed<Raw, 0> tanh(Fixed<Raw, IntegerBits> x) {
  static const auto one = Fixed<Raw, 2>::of(1);
  if (x.raw == 0)
    return {};
  // tanh |x| = 2 / (1 + e^(-2|x|)) - 1
  Fixed<Raw, IntegerBits + 1> doubled{(x.raw < 0 ? x : -x).raw};
  auto magnitude =
      (twoOverOnePlus(exponential(doubled)) - one).template as<0>();
  return x.raw < 0 ? -magnitude : magnitude;
}

} // namespace irscope::kernels
