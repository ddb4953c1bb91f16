#include "passes/bisect/Rounding.h"

#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "model/wire/Describe.h"

#include <random>
#include <set>

namespace irscope::bisection {
namespace {

using comparison::ErrorSum;

/// The ways in which a state holds numbers with less than a float's precision.
struct Coarseness {
  std::set<std::tuple<std::string, uint32_t, double, double, int64_t>> grids;
  /// Ops that quantize or dequantize, and the others that touch such numbers.
  int casts = 0, ops = 0;

  explicit Coarseness(const wire::SnapshotT &snapshot) {
    for (const auto &op : snapshot.ops) {
      bool isCoarse = false;
      for (const auto *values : {&op->operands, &op->results})
        for (uint32_t value : *values)
          isCoarse |= note(wire::typeOf(snapshot, value));
      const wire::OpKindT &kind = wire::kindOf(snapshot, *op);
      if (kind.family == wire::Family::Quantization)
        ++casts;
      else
        ops += isCoarse && !wire::isBoundary(kind);
    }
  }

  bool note(const wire::TypeT &type) {
    if (!type.channels && type.element != "f16" && type.element != "bf16" &&
        type.element != "i8")
      return false;
    grids.emplace(type.element, type.channels, type.scaleMin, type.scaleMax,
                  type.zeroPoint);
    return true;
  }
};

/// About a hundred roundings of a float, or else up to half a step of 8 bits.
Tensor nudged(const Tensor &input, bool isCoarse, std::mt19937 &random) {
  if (input.dtype() != DType::F32 && !input.quantization())
    return input;
  Tensor real = comparison::numbersOf(input);
  Tensor moved = Tensor::allocate(DType::F32, real.shape());
  ValueRange range = rangeOf(real.values<float>());
  // A stored value must move by over half a step to move at all.
  float step = (range.max - range.min) / (input.quantization() ? 255 : 510);
  std::uniform_real_distribution<float> share(-1, 1);
  for (auto [to, from] :
       llvm::zip(moved.mutableValues<float>(), real.values<float>()))
    to = from + share(random) * (isCoarse ? step : 1e-5f * from);
  if (!input.quantization())
    return moved;
  return quantize(moved, input.dtype(), *input.quantization());
}

} // namespace

bool quantizes(const wire::SnapshotT &before, const wire::SnapshotT &after) {
  Coarseness was(before), is(after);
  return is.casts != was.casts || is.ops > was.ops ||
         !std::ranges::includes(was.grids, is.grids);
}

bool exceedsRounding(const comparison::Duet &duet,
                     const comparison::Measurement &measured) {
  if (measured.relativeNoise() <= kFloatNoise)
    return false;
  const comparison::Side &side = duet.earlier();
  bool isCoarse = !Coarseness(side.state->capture().snapshot).grids.empty();
  std::vector<ErrorSum> own;
  for (const ErrorSum &output : measured.sums().outputs)
    own.emplace_back(output.axis());
  std::mt19937 random(0);
  for (size_t sample = 0; sample < measured.samplesDone(); ++sample) {
    std::vector<Tensor> inputs = duet.inputsAt(sample).earlier;
    std::vector<Tensor> plain = side.run(inputs);
    for (Tensor &input : inputs)
      input = nudged(input, isCoarse, random);
    std::vector<Tensor> moved = side.run(inputs);
    for (auto [sum, partner] : llvm::zip(own, duet.outputPartners()))
      if (partner >= 0 && plain[partner].shape() == moved[partner].shape())
        sum.add(comparison::numbersOf(plain[partner]),
                comparison::numbersOf(moved[partner]));
  }
  return llvm::any_of(llvm::zip(measured.sums().outputs, own), [](auto both) {
    auto &[between, alone] = both;
    return between.relativeNoise() >
           std::max(kFloatNoise, alone.relativeNoise());
  });
}

} // namespace irscope::bisection
