#include "model/kernels/Binary.h"

#include "model/kernels/Checks.h"
#include "model/kernels/FixedPoint.h"
#include "model/kernels/Parallel.h"
#include "model/kernels/Placement.h"
#include "model/kernels/Rescaling.h"
#include "model/kernels/Unary.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"

#include <complex>

namespace irscope::kernels {
namespace {

/// `dtype` may be any type of the size of `To`.
template <class From, class To = From, class Function>
Tensor zip(const Tensor &left, const Tensor &right, Function function,
           DType dtype = kDTypeOf<To>) {
  Shape shape = broadcastShapes(left.shape(), right.shape());
  Tensor result = allocateForCores(dtype, shape);
  const From *lefts = left.values<From>().data(),
             *rights = right.values<From>().data();
  To *to = result.mutableValues<To>().data();
  if (left.shape() == right.shape()) {
    parallelRanges(result.size(), 8, [=](int64_t begin, int64_t end) {
      std::transform(lefts + begin, lefts + end, rights + begin, to + begin,
                     function);
    });
    return result;
  }
  RowWalk walk(shape, broadcastStrides(left.shape(), shape),
               broadcastStrides(right.shape(), shape));
  walk.forEach([&](int64_t first, int64_t second) {
    const From *a = lefts + first, *b = rights + second;
    int64_t length = walk.length();
    if (walk.firstStep() == 0)
      to = std::transform(b, b + length, to,
                          [=, x = *a](From y) { return function(x, y); });
    else if (walk.secondStep() == 0)
      to = std::transform(a, a + length, to,
                          [=, y = *b](From x) { return function(x, y); });
    else
      to = std::transform(a, a + length, b, to, function);
  });
  return result;
}

template <class T> T floorMod(T x, T y) {
  T rest;
  if constexpr (std::is_integral_v<T>)
    rest = y == -1 ? 0 : x % y;
  else
    rest = std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

template <class T>
Tensor binaryOfFloats(Binary op, const Tensor &left, const Tensor &right,
                      Clamp activation) {
  auto each = [&](auto function) {
    return zip<T>(left, right,
                  [=](T x, T y) { return activation(function(x, y)); });
  };
  switch (op) {
  case Binary::Add:
    return each(std::plus());
  case Binary::Atan2:
    return each([](T y, T x) { return std::atan2(y, x); });
  case Binary::Div:
    return each(std::divides());
  case Binary::FloorDiv:
    return each([](T x, T y) { return std::floor(x / y); });
  case Binary::FloorMod:
    return each(floorMod<T>);
  case Binary::Maximum:
    return each([](T x, T y) { return x > y ? x : y; });
  case Binary::Minimum:
    return each([](T x, T y) { return x < y ? x : y; });
  case Binary::Mul:
    return each(std::multiplies());
  case Binary::Pow:
    return each([](T x, T y) { return std::pow(x, y); });
  case Binary::Prelu:
    return each([](T x, T y) { return x >= 0 ? x : x * y; });
  case Binary::SquaredDifference:
    return each([](T x, T y) { return (x - y) * (x - y); });
  case Binary::Sub:
    return each(std::minus());
  default:
    refuseType(left.dtype());
  }
}

template <class T>
Tensor binaryOfComplex(Binary op, const Tensor &left, const Tensor &right) {
  using Complex = std::complex<T>;
  require(op == Binary::Add || op == Binary::Sub || op == Binary::Mul,
          "it has no kernel for ", left, " values");
  return zip<Complex>(
      left, right,
      [=](Complex x, Complex y) {
        return op == Binary::Add ? x + y : op == Binary::Sub ? x - y : x * y;
      },
      left.dtype());
}

/// Wraps around on overflow.
uint64_t integerResult(Binary op, int64_t x, int64_t y, int bits) {
  uint64_t a = x, b = y;
  if (op == Binary::Div || op == Binary::FloorDiv || op == Binary::FloorMod)
    require(y != 0, "it divides an integer by zero");
  switch (op) {
  case Binary::Add:
    return a + b;
  case Binary::Div:
    return y == -1 ? -a : x / y;
  case Binary::FloorDiv:
    return y == -1 ? -a : x / y - (x % y != 0 && (x < 0) != (y < 0));
  case Binary::FloorMod:
    return floorMod(x, y);
  case Binary::Maximum:
    return std::max(x, y);
  case Binary::Minimum:
    return std::min(x, y);
  case Binary::Mul:
    return a * b;
  case Binary::Pow: {
    require(y >= 0, "it raises an integer to a negative power");
    uint64_t power = 1;
    for (; b; b /= 2, a *= a)
      power *= b % 2 ? a : 1;
    return power;
  }
  case Binary::Prelu:
    return x >= 0 ? a : a * b;
  case Binary::SquaredDifference:
    return (a - b) * (a - b);
  case Binary::Sub:
    return a - b;
  case Binary::RightShift:
    return x >> std::clamp<int64_t>(y, 0, bits - 1);
  case Binary::Xor:
    return a ^ b;
  default:
    refuseType(DType::I64);
  }
}

/// Each value less its zero point, after `change`, as I32.
Tensor
stepsOf(const Tensor &tensor,
        const std::function<int32_t(int32_t)> &change = std::identity()) {
  return mapStored(tensor, DType::I32,
                   [&, zeroPoint = Affine(tensor).zeroPoint](int32_t value) {
                     return change(value - zeroPoint);
                   });
}

/// `steps` gives a result's distance from its zero point.
template <class Steps>
Tensor zipSteps(const Tensor &left, const Tensor &right, DType dtype, Affine to,
                Steps steps) {
  auto stored = [=](int32_t x, int32_t y) { return to.stored(steps(x, y)); };
  return dtype == DType::I16
             ? zip<int32_t, int16_t>(left, right, stored)
             : zip<int32_t, uint8_t>(left, right, stored, dtype);
}

int32_t quotient(int32_t x, int32_t y, Multiplier rescale) {
  require(y != 0, "it divides by zero");
  x = y < 0 ? -x : x;
  Multiplier inverse = reciprocal(std::abs(y));
  // The dividend is shifted up as far as it goes, to keep its precision.
  int headroom = x == 0 ? 31 : std::countl_zero(uint32_t(x < 0 ? ~x : x)) - 1;
  rescale.exponent += inverse.exponent - headroom;
  return rescale(Multiplier{inverse.fraction, headroom}(x));
}

Tensor binaryOfQuantized(Binary op, const Tensor &left, const Tensor &right,
                         const Element &result, Clamp activation) {
  bool isWide = left.dtype() == DType::I16;
  Affine a(left), b(right), to(result, activation);
  auto each = [&](const Tensor &x, const Tensor &y, auto steps) {
    return zipSteps(x, y, result.dtype, to, steps);
  };
  // An unfused LSTM cell multiplies two gates into its 8-bit output.
  if (op == Binary::Mul && isWide && byteWidth(result.dtype) == 1 &&
      exponentOf(a.scale * b.scale / to.scale) == -23)
    return each(stepsOf(left), stepsOf(right), [](int64_t x, int64_t y) {
      return roundingShift(int32_t((x * y + (1 << 14)) >> 15), 8);
    });
  requireNarrow(left, result);
  require(!isWide || (a.zeroPoint == 0 && b.zeroPoint == 0),
          "its operands' zero points must be 0");
  CommonScale common(left, right);
  auto refined = [&](const Tensor &tensor, int bits, int sign = 1) {
    auto rescale = Multiplier::of(common.multiplierFrom(Affine(tensor)));
    return stepsOf(tensor, [=](int32_t steps) {
      return sign * rescale(steps * (1 << bits));
    });
  };
  switch (op) {
  case Binary::Add:
  case Binary::Sub: {
    auto rescale = Multiplier::of(common.multiplierTo(to));
    return each(refined(left, common.bits),
                refined(right, common.bits, op == Binary::Sub ? -1 : 1),
                [=](int32_t x, int32_t y) { return rescale(x + y); });
  }
  case Binary::SquaredDifference: {
    int bits = isWide ? 0 : 7;
    auto rescale = Multiplier::of(common.scale * common.scale /
                                  std::ldexp(to.scale, 2 * bits));
    return each(
        refined(left, bits), refined(right, bits),
        [=](int32_t x, int32_t y) { return rescale((x - y) * (x - y)); });
  }
  case Binary::Mul: {
    auto rescale = Multiplier::of(a.scale * b.scale / to.scale);
    return each(stepsOf(left), stepsOf(right),
                [=](int32_t x, int32_t y) { return rescale(x * y); });
  }
  case Binary::Div: {
    auto rescale = Multiplier::of(a.scale / (b.scale * to.scale));
    return each(stepsOf(left), stepsOf(right),
                [=](int32_t x, int32_t y) { return quotient(x, y, rescale); });
  }
  case Binary::Prelu: {
    auto above = Multiplier::of(a.scale / to.scale);
    auto below = Multiplier::of(a.scale * b.scale / to.scale);
    return each(stepsOf(left), stepsOf(right), [=](int32_t x, int32_t y) {
      return x >= 0 ? above(x) : below(x * y);
    });
  }
  default:
    fail({"it has no kernel for quantized values"});
  }
}

template <class T> bool holds(Predicate predicate, T x, T y) {
  switch (predicate) {
  case Predicate::And:
    return x != 0 && y != 0;
  case Predicate::Equal:
    return x == y;
  case Predicate::Greater:
    return x > y;
  case Predicate::GreaterEqual:
    return x >= y;
  case Predicate::Less:
    return x < y;
  case Predicate::LessEqual:
    return x <= y;
  case Predicate::NotEqual:
    return x != y;
  case Predicate::Or:
    return x != 0 || y != 0;
  }
  return false;
}

} // namespace

Tensor binary(Binary op, const Tensor &left, const Tensor &right,
              const Element &result, Clamp activation) {
  requireSameType(left, right);
  // TFLite picks the greater stored value, whatever the scales are.
  bool picks = op == Binary::Maximum || op == Binary::Minimum;
  if (!picks && (left.quantization() || right.quantization()))
    return binaryOfQuantized(op, left, right, result, activation);
  if (left.dtype() == DType::C64)
    return binaryOfComplex<float>(op, left, right);
  if (left.dtype() == DType::C128)
    return binaryOfComplex<double>(op, left, right);

  DType wide = arithmeticType(left.dtype());
  Tensor x = cast(left, wide), y = cast(right, wide);
  if (wide == DType::F32)
    return cast(binaryOfFloats<float>(op, x, y, activation), left.dtype());
  if (wide == DType::F64)
    return binaryOfFloats<double>(op, x, y, activation);
  int bits = 8 * int(byteWidth(left.dtype()));
  auto function = [=](int64_t a, int64_t b) {
    return activation(int64_t(integerResult(op, a, b, bits)));
  };
  return cast(zip<int64_t>(x, y, function), left.dtype());
}

Tensor addByShifting(Binary op, const Tensor &left, const Tensor &right,
                     const Element &result, Clamp activation) {
  auto shifts = alignmentShifts(left, right, result);
  if (!shifts)
    return binary(op, left, right, result, activation);
  requireNarrow(left, result);
  auto [leftBits, rightBits] = *shifts;
  int sign = op == Binary::Sub ? -1 : 1;
  return zipSteps(stepsOf(left), stepsOf(right), DType::I16,
                  Affine(result, activation), [=](int32_t x, int32_t y) {
                    return roundingShift(x, leftBits) +
                           sign * roundingShift(y, rightBits);
                  });
}

Tensor compare(Predicate predicate, const Tensor &left, const Tensor &right) {
  requireSameType(left, right);
  if (left.dtype() == DType::String) {
    require(predicate == Predicate::Equal || predicate == Predicate::NotEqual,
            "it has no kernel for strings");
    return zip<std::string_view, bool>(left, right, [=](auto x, auto y) {
      return (x == y) == (predicate == Predicate::Equal);
    });
  }
  // TFLite compares 8-bit values in 256ths of a real unit, and wider ones as
  // they are stored.
  if (byteWidth(left.dtype()) == 1 &&
      (left.quantization() || right.quantization())) {
    auto reals = [](const Tensor &tensor) {
      auto rescale = Multiplier::of(Affine(tensor).scale);
      return stepsOf(tensor,
                     [=](int32_t steps) { return rescale(steps * 256); });
    };
    return compare(predicate, reals(left), reals(right));
  }
  DType wide = arithmeticType(left.dtype());
  return visitAmong<float, double, int64_t>(wide, [&]<class T> {
    return zip<T, bool>(cast(left, wide), cast(right, wide),
                        [=](T x, T y) { return holds(predicate, x, y); });
  });
}

Tensor select(const Tensor &condition, const Tensor &ifTrue,
              const Tensor &ifFalse) {
  requireSameType(ifTrue, ifFalse);
  require(condition.dtype() == DType::Bool, "its condition is ", condition);
  Shape shape = broadcastShapes(
      condition.shape(), broadcastShapes(ifTrue.shape(), ifFalse.shape()));
  Tensor result =
      gatherStrided(ifFalse, shape, {broadcastStrides(ifFalse.shape(), shape)});
  Tensor flags = broadcastTo(condition, shape),
         chosen = broadcastTo(ifTrue, shape);
  for (int64_t index = 0; uint8_t flag : flags.values<uint8_t>()) {
    if (flag)
      copyRun(chosen, index, result, index, 1);
    ++index;
  }
  return withOwnText(result);
}

} // namespace irscope::kernels
