#include "passes/bisect/Rounding.h"

#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "model/wire/Describe.h"
#include "passes/bisect/Scores.h"
#include "passes/compare/Blame.h"

#include <random>
#include <set>

namespace irscope::bisection {
namespace {

using namespace comparison;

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
  Tensor real = numbersOf(input);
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

/// One state's outputs, in the order of the later one's, and then its scores.
std::vector<Tensor> resultsOf(const Duet &duet, const Measurement &measured,
                              bool isLater, llvm::ArrayRef<Tensor> inputs) {
  size_t count = duet.outputPartners().size();
  std::vector<Tensor> results(count + measured.pairs().size());
  auto keepScores = [&](mlir::Value value, const Tensor &tensor) {
    for (auto [index, pair] : llvm::enumerate(measured.pairs()))
      if (value == (isLater ? pair.later : pair.earlier))
        results[count + index] = significantPart(value, tensor);
  };
  std::vector<Tensor> outputs =
      (isLater ? duet.later() : duet.earlier()).run(inputs, keepScores);
  for (auto [index, partner] : llvm::enumerate(duet.outputPartners()))
    if (partner >= 0)
      results[index] = numbersOf(outputs[isLater ? index : partner]);
  return results;
}

void addAll(std::vector<ErrorSum> &sums, const std::vector<Tensor> &references,
            const std::vector<Tensor> &values, size_t first) {
  for (size_t i = first; i < sums.size(); ++i)
    if (references[i] && values[i] && references[i].size() == values[i].size())
      sums[i].add(references[i], values[i]);
}

} // namespace

double worstNoise(const Measurement &measured) {
  double worst = measured.relativeNoise();
  for (const ErrorSum &scores : measured.sums().tensors)
    worst = std::max(worst, scores.relativeNoise());
  return worst;
}

bool quantizes(const wire::SnapshotT &before, const wire::SnapshotT &after) {
  Coarseness was(before), is(after);
  return is.casts != was.casts || is.ops > was.ops ||
         !std::ranges::includes(was.grids, is.grids);
}

bool exceedsRounding(const Duet &duet, const Measurement &measured) {
  if (worstNoise(measured) <= kReorderingNoise)
    return false;
  const Side &side = duet.earlier();
  bool isCoarse = !Coarseness(side.state->capture().snapshot).grids.empty();
  std::vector<ErrorSum> between = measured.sums().outputs, own;
  between.resize(between.size() + measured.pairs().size());
  for (const ErrorSum &sum : between)
    own.emplace_back(sum.axis());
  std::mt19937 random(0);
  for (size_t sample = 0; sample < measured.samplesDone(); ++sample) {
    Duet::Inputs inputs = duet.inputsAt(sample);
    std::vector<Tensor> plain =
        resultsOf(duet, measured, false, inputs.earlier);
    if (!measured.pairs().empty())
      addAll(between, plain, resultsOf(duet, measured, true, inputs.later),
             duet.outputPartners().size());
    for (Tensor &input : inputs.earlier)
      input = nudged(input, isCoarse, random);
    addAll(own, plain, resultsOf(duet, measured, false, inputs.earlier), 0);
  }
  return llvm::any_of(llvm::zip(between, own), [](auto both) {
    auto &[apart, alone] = both;
    return apart.relativeNoise() >
           std::max(kReorderingNoise, alone.relativeNoise());
  });
}

std::optional<Miscomputed> findMiscomputed(const Duet &duet,
                                           const Measurement &measured) {
  constexpr size_t kSamples = 4, kMostTried = 8;
  constexpr double kGrossDb = 20, kSameOrder = 10;
  Pairing pairing = pairTensors(duet);
  Blame blame(duet, pairing);
  if (!blame.tellsRoundingApart())
    return std::nullopt;
  auto samples = llvm::to_vector(llvm::seq(std::min(kSamples, duet.samples())));
  blame.survey(samples);
  auto isGross = [&](const Blame::Verdict &verdict) {
    return verdict.suspect->kind == Suspect::Difference &&
           verdict.suspect->local.sqnrDb() < kGrossDb;
  };
  if (llvm::none_of(blame.ranking(), isGross))
    return std::nullopt;
  blame.choose(kMostTried);
  for (size_t sample : samples)
    blame.tryOn(sample);
  // It must account for the step's error, and not for far more.
  double noise = measured.relativeNoise();
  for (const Blame::Verdict &verdict : blame.ranking())
    if (isGross(verdict) && verdict.isTried &&
        verdict.noise * kSameOrder > noise &&
        verdict.noise < noise * kSameOrder)
      return Miscomputed{
          {verdict.suspect->earlier, verdict.suspect->tensors[0]},
          verdict.suspect->local};
  return std::nullopt;
}

} // namespace irscope::bisection
