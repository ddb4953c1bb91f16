#include "passes/quant/Scales.h"

#include "model/tensor/Range.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cfloat>
#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

quant::QuantizedType typeOf(MLIRContext *context, const Storage &storage,
                            const Quantization &numbers) {
  unsigned flags = storage.isSigned ? quant::QuantizationFlags::Signed : 0;
  Type stored = IntegerType::get(context, storage.bits);
  Type real = Float32Type::get(context);
  if (numbers.axis < 0)
    return quant::UniformQuantizedType::get(
        flags, stored, real, numbers.scales.front(), numbers.zeroPoints.front(),
        numbers.storageMin, numbers.storageMax);
  return quant::UniformQuantizedPerAxisType::get(
      flags, stored, real, numbers.scales, numbers.zeroPoints, numbers.axis,
      numbers.storageMin, numbers.storageMax);
}

} // namespace

int64_t Storage::min() const {
  return (isSigned ? llvm::minIntN(bits) : 0) + narrow;
}

int64_t Storage::max() const {
  return isSigned ? llvm::maxIntN(bits) : int64_t(llvm::maxUIntN(bits));
}

Storage storageOf(quant::QuantizedType scale) {
  Storage storage{scale.getStorageTypeIntegralWidth(), scale.isSigned()};
  storage.narrow = scale.getStorageTypeMin() > storage.min();
  return storage;
}

quant::QuantizedType scaleType(MLIRContext *context, const Storage &storage,
                               std::vector<double> steps,
                               ArrayRef<int64_t> zeroPoints, int axis) {
  for (double &step : steps) {
    step = std::clamp<double>(step, FLT_MIN, FLT_MAX);
    if (storage.floatSteps)
      step = float(step);
  }
  return typeOf(context, storage,
                {.scales = std::move(steps),
                 .zeroPoints = zeroPoints,
                 .axis = axis,
                 .storageMin = storage.min(),
                 .storageMax = storage.max()});
}

quant::QuantizedType scaleCovering(MLIRContext *context, const Storage &storage,
                                   ArrayRef<Range> ranges, bool symmetric,
                                   int axis) {
  auto lowest = double(storage.min()), highest = double(storage.max());
  std::vector<double> steps;
  std::vector<int64_t> zeroPoints;
  for (Range range : ranges) {
    double min = std::min(range.min, 0.0), max = std::max(range.max, 0.0);
    if (symmetric) {
      steps.push_back(std::max(-min, max) / highest);
      zeroPoints.push_back(0);
      continue;
    }
    double step = (max - min) / (highest - lowest);
    // Of the two ends, the smaller gives the zero point with less rounding.
    double zero = std::abs(lowest) - min / step < highest + max / step
                      ? lowest - min / step
                      : highest - max / step;
    steps.push_back(step);
    zeroPoints.push_back(std::llround(std::clamp(zero, lowest, highest)));
  }
  return scaleType(context, storage, steps, zeroPoints, axis);
}

std::optional<std::vector<Range>> rangesAlong(const Tensor &data, int axis) {
  constexpr double kLeastWidth = 1e-6;
  std::vector<Range> ranges(axis < 0 ? 1 : data.shape()[axis]);
  int64_t run = elementCount(std::span(data.shape()).subspan(axis + 1));
  for (int64_t start = 0, turn = 0; start < data.size(); start += run, ++turn) {
    ValueRange part = rangeOf(data.values<float>().subspan(start, run));
    if (!part.finite)
      return std::nullopt;
    Range &range = ranges[turn % ranges.size()];
    range = {std::min<double>(range.min, part.min),
             std::max<double>(range.max, part.max)};
  }
  for (Range &range : ranges)
    if (range.max - range.min <= kLeastWidth)
      range = {std::min(range.min, -kLeastWidth / 2),
               std::max(range.max, kLeastWidth / 2)};
  return ranges;
}

bool isMaskRange(Range range) { return std::max(-range.min, range.max) > 1e30; }

Range rangeOfScale(quant::QuantizedType scale) {
  Quantization numbers = *quantizationOf(scale);
  auto real = [&](int64_t stored) {
    return double(stored - numbers.zeroPoints.front()) * numbers.scales.front();
  };
  return {real(numbers.storageMin), real(numbers.storageMax)};
}

bool canRequantize(quant::QuantizedType scale) {
  return isa<quant::UniformQuantizedType>(scale) &&
         llvm::is_contained({8u, 16u}, scale.getStorageTypeIntegralWidth());
}

bool canRequantize(quant::QuantizedType from, quant::QuantizedType to) {
  return canRequantize(from) && canRequantize(to) &&
         from.getStorageTypeIntegralWidth() >= to.getStorageTypeIntegralWidth();
}

quant::QuantizedType scaleLike(quant::QuantizedType model,
                               const Quantization &numbers) {
  return typeOf(model.getContext(), storageOf(model), numbers);
}

quant::QuantizedType withOtherSign(quant::QuantizedType scale) {
  Storage to = storageOf(scale);
  to.isSigned = !to.isSigned;
  Quantization numbers = *quantizationOf(scale);
  // A byte may hold fewer bits, as it does after training for four.
  unsigned used =
      to.isSigned && to.bits == 8
          ? std::max<unsigned>(llvm::bit_width(uint64_t(numbers.storageMax)), 1)
          : to.bits;
  int64_t shift = to.isSigned ? llvm::minIntN(used) : -llvm::minIntN(used);
  for (int64_t &zeroPoint : numbers.zeroPoints)
    zeroPoint += shift;
  numbers.storageMin += shift;
  numbers.storageMax += shift;
  return typeOf(scale.getContext(), to, numbers);
}

bool isSameScale(quant::QuantizedType a, quant::QuantizedType b) {
  std::optional<Quantization> x = quantizationOf(a), y = quantizationOf(b);
  return a == b ||
         (x && y && storageText(a) == storageText(b) && x->axis == y->axis &&
          x->zeroPoints == y->zeroPoints &&
          std::ranges::equal(x->scales, y->scales, [](double p, double q) {
            return float(p) == float(q);
          }));
}

std::string numberText(double number) {
  return llvm::to_string(llvm::format("%.4g", number));
}

std::string rangeText(Range range) {
  return numberText(range.min) + " to " + numberText(range.max);
}

std::string storageText(quant::QuantizedType scale) {
  return (scale.isSigned() ? "int" : "uint") +
         std::to_string(scale.getStorageTypeIntegralWidth());
}

std::string scaleText(quant::QuantizedType scale) {
  Quantization numbers = *quantizationOf(scale);
  if (numbers.scales.size() == 1)
    return "scale " + numberText(numbers.scales.front()) + ", zero point " +
           std::to_string(numbers.zeroPoints.front());
  auto [least, most] = std::ranges::minmax(numbers.scales);
  return std::to_string(numbers.scales.size()) + " scales from " +
         rangeText({least, most});
}

} // namespace irscope
