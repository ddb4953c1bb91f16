#include "model/tensor/Convert.h"

#include "model/tensor/Chunks.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace irscope {
namespace {

template <class To, class From> To convert(From value) {
  if constexpr (std::is_same_v<To, BFloat16>)
    return BFloat16(float(value));
  else if constexpr (std::is_same_v<To, bool> || !std::is_integral_v<To> ||
                     std::is_integral_v<From>)
    return To(value);
  else {
    using Limits = std::numeric_limits<To>;
    if (value >= double(Limits::max()))
      return Limits::max();
    if (value <= double(Limits::min()))
      return Limits::min();
    return value == value ? To(value) : 0;
  }
}

template <class Wide>
void writeChunk(Tensor &to, int64_t first, std::span<Wide> chunk) {
  visitReal(to.dtype(), [&]<class T> {
    T *target = to.mutableValues<T>().data() + first;
    for (Wide value : chunk)
      *target++ = convert<T>(value);
  });
}

template <class Wide> void transcribe(const Tensor &from, Tensor &to) {
  forEachChunk<Wide>(from, [&](int64_t first, std::span<Wide> chunk) {
    writeChunk(to, first, chunk);
  });
}

/// Applies `formula(value, scale, zeroPoint)` to each element.
template <class Formula>
Tensor mapQuantized(const Tensor &from, DType dtype,
                    const Quantization &quantization, Formula formula) {
  checkQuantization(quantization, from.shape());
  Tensor to = Tensor::allocate(dtype, from.shape());
  ScaleCursor scales(quantization, from.shape());
  forEachChunk<double>(from, [&](int64_t first, std::span<double> chunk) {
    scales.map(chunk, formula);
    writeChunk(to, first, chunk);
  });
  return to;
}

template <class Real>
Tensor quantizeIn(const Tensor &real, DType storage,
                  const Quantization &quantization) {
  auto low = double(quantization.storageMin);
  auto high = double(quantization.storageMax);
  auto formula = [=](double value, double scale, double zeroPoint) {
    double steps = roundedAwayFromZero(Real(value) / Real(scale));
    return std::min(std::max((steps == steps ? steps : 0) + zeroPoint, low),
                    high);
  };
  return mapQuantized(real, storage, quantization, formula)
      .withQuantization(std::make_shared<Quantization>(quantization));
}

} // namespace

void checkQuantization(const Quantization &quantization, const Shape &shape) {
  auto count = int64_t(quantization.scales.size());
  int axis = quantization.axis;
  int64_t block = quantization.blockSize;
  bool fits = count == 1;
  if (count > 1 && block)
    fits = block > 0 && (elementCount(shape) - 1) / block + 1 == count;
  else if (count > 1)
    fits = axis >= 0 && axis < int(shape.size()) && shape[axis] == count;
  if (!fits || quantization.zeroPoints.size() != count)
    throw Error(std::to_string(count) + " scales and " +
                std::to_string(quantization.zeroPoints.size()) +
                " zero points on axis " + std::to_string(axis) +
                " do not fit a " + shapeText(shape) + " tensor");
}

Tensor cast(const Tensor &tensor, DType to) {
  if (tensor.dtype() == to)
    return tensor.withQuantization(nullptr);
  Tensor result = Tensor::allocate(to, tensor.shape());
  // Only an integer keeps all 64 bits, and wraps around when narrowed.
  if (isFloat(tensor.dtype()) || (tensor.dtype() == DType::U64 && isFloat(to)))
    transcribe<double>(tensor, result);
  else
    transcribe<int64_t>(tensor, result);
  return result;
}

Tensor realValues(const Tensor &tensor) {
  if (!tensor.quantization())
    return cast(tensor, DType::F32);
  return mapQuantized(tensor, DType::F32, *tensor.quantization(),
                      kDequantizing);
}

Tensor quantize(const Tensor &real, DType storage,
                const Quantization &quantization) {
  return quantizeIn<double>(real, storage, quantization);
}

Tensor quantizeInFloat(const Tensor &real, DType storage,
                       const Quantization &quantization) {
  return quantizeIn<float>(real, storage, quantization);
}

std::vector<int64_t> toIntegers(const Tensor &tensor) {
  Tensor wide = cast(tensor, DType::I64);
  return {wide.values<int64_t>().begin(), wide.values<int64_t>().end()};
}

} // namespace irscope
