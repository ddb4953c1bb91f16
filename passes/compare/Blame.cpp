#include "passes/compare/Blame.h"

#include "model/dialect/common/Constants.h"
#include "model/kernels/Parallel.h"
#include "passes/calibrate/InPlace.h"
#include "passes/fusion/Layer.h"
#include "passes/inspect/Site.h"
#include "passes/quant/Casts.h"

using namespace mlir;

namespace irscope::comparison {

/// The error of a loop or a call is that of the ops inside, which are suspects
/// of their own.
static bool runsOtherOps(Operation *op) {
  return op &&
         (llvm::any_of(op->getRegions(),
                       [](Region &region) { return !region.empty(); }) ||
          llvm::any_of(op->getAttrDictionary(), [](NamedAttribute attribute) {
            return isa<SymbolRefAttr>(attribute.getValue());
          }));
}

Value quantizedOnTheFly(Operation *op) {
  if (!op || op->getNumOperands() < 2 || op->getNumResults() == 0)
    return {};
  std::optional<Layer> layer = Layer::of(op);
  Value input = layer ? layer->input->get() : op->getOperand(0);
  if (!isFloatTensor(op->getResult(0)) || !isFloatTensor(input))
    return {};
  bool hasIntegerWeights = llvm::any_of(op->getOperands(), [](Value operand) {
    return constantAttr(operand) && quantizationOf(operand);
  });
  return hasIntegerWeights ? input : Value();
}

/// What one sample shows.
struct Blame::Findings {
  DenseMap<Value, Rounding> roundings;
  LocalErrors arithmetic, differences;
  Bench::Effect residual;
};

Blame::Blame(const Duet &duet, const Pairing &pairing)
    : m_duet(duet), m_groups(duet.later().function) {
  for (const TensorPair &pair : pairing.tensors)
    if (!pair.isRepeated)
      m_partners.try_emplace(pair.earlier, pair.later);
  for (const Unpaired &lone : pairing.unpaired)
    m_unpaired.insert(lone.value);
  std::vector<Value> earlierOutputs, laterOutputs;
  for (auto [index, partner] : llvm::enumerate(duet.outputPartners()))
    if (partner >= 0) {
      earlierOutputs.push_back(duet.earlier().output(partner));
      laterOutputs.push_back(duet.later().output(index));
    }
  m_earlierBench.emplace(duet.earlier().interpreter, earlierOutputs);
  if (computesInIntegers(duet.earlier().state->module()) ||
      !isRounded(duet.later().state->module()))
    return;
  m_weights = roundedWeights(duet, pairing);
  makeTwin();
  if (!m_twin)
    return;
  m_twinBench.emplace(*m_twin, laterOutputs);
  addActivations();
  addWeights();
  m_areBothRounded = isRounded(duet.earlier().state->module());
  if (m_areBothRounded)
    dropSharedRoundings(pairing);
}

void Blame::dropSharedRoundings(const Pairing &pairing) {
  constexpr double kSameDb = 80;
  DenseMap<Value, SmallVector<Value>> quantizedAs;
  for (const TensorPair &pair : pairing.tensors)
    if (quantizationOf(pair.later)) {
      quantizedAs[uncast(pair.earlier)].push_back(pair.later);
      // What reads it in the later state reads it rounded.
      if (!pair.isRepeated && !quantizationOf(m_partners.at(pair.earlier)))
        m_partners[pair.earlier] = pair.later;
    }
  DenseSet<Value> shared;
  m_duet.earlier().run(
      m_duet.inputsAt(0).earlier, [&](Value value, const Tensor &tensor) {
        if (value == uncast(value))
          return;
        Tensor numbers = numbersOf(tensor);
        for (Value later : quantizedAs.lookup(uncast(value))) {
          Quantization grid = *quantizationOf(later);
          ErrorSum error;
          error.add(numbers, roundedTo(numbers, grid));
          // Rounding anew would leave a twelfth of a squared step.
          if (error.whole().noise * 100 <=
              double(numbers.size()) * std::pow(grid.scales[0], 2))
            shared.insert(later);
        }
      });
  m_sharedRoundings = std::erase_if(m_suspects, [&](const Suspect &suspect) {
    if (suspect.kind == Suspect::Weights)
      return m_roundings.at(suspect.tensors[0]).error.sqnrDb() > kSameDb &&
             llvm::all_of(suspect.tensors, [&](Value value) {
               return m_roundings.at(value).error.sqnrDb() > kSameDb / 2;
             });
    return llvm::any_of(suspect.tensors,
                        [&](Value value) { return shared.contains(value); });
  });
}

void Blame::makeTwin() {
  Interpreter::Originals originals;
  for (const RoundedWeights &weights : m_weights)
    for (const RoundedWeights::Constant &constant : weights.constants)
      if (constant.original && constant.value == uncast(constant.value))
        originals[constant.value] = constant.original;
  m_twin.emplace(m_duet.later().function, originals);

  auto watch = [&](Value value, const Tensor &tensor) {
    // What reads the bare integers has no float form.
    if (Operation *op = value.getDefiningOp();
        op && op->getName().stripDialect() == "scast")
      throw Error("it computes on integers that have no scale");
    bool isWatched =
        quantizationOf(value) || llvm::any_of(value.getUsers(), [&](auto *op) {
          return quantizedOnTheFly(op) == value;
        });
    if (isWatched && !m_roundings.contains(value) &&
        !inspection::isWeight(value))
      m_roundings.try_emplace(value, ChannelAxis::of(tensor));
  };
  if (auto outputs = m_twin->run(m_duet.inputsAt(0).real, watch); !outputs) {
    m_twinFailure = llvm::toString(outputs.takeError());
    m_twin.reset();
    m_roundings.clear();
  }
}

void Blame::addActivations() {
  DenseMap<Value, size_t> suspectOf;
  for (const ScaleGroup &group : m_groups.all()) {
    auto tensors = llvm::filter_to_vector(group.tensors, [&](Value value) {
      return m_roundings.contains(value) && quantizationOf(value);
    });
    if (tensors.empty())
      continue;
    // Calibration gives a tensor the range of a result that overwrites it.
    size_t index = m_suspects.size();
    for (Value value : group.tensors) {
      Operation *op = value.getDefiningOp();
      Value operand = op ? overwrittenOperand(op) : Value();
      if (operand && !scaleOf(operand))
        operand = integersRead(operand);
      if (suspectOf.contains(operand) &&
          quantizationOf(operand) == quantizationOf(tensors[0]))
        index = suspectOf[operand];
    }
    if (index == m_suspects.size())
      m_suspects.push_back({.kind = Suspect::Activations});
    for (Value value : tensors) {
      m_suspects[index].tensors.push_back(value);
      suspectOf[value] = index;
    }
  }
}

void Blame::addWeights() {
  Interpreter::Originals rounded;
  for (const RoundedWeights &weights : m_weights) {
    Suspect suspect{.kind = Suspect::Weights, .weights = &weights};
    for (const RoundedWeights::Constant &constant : weights.constants) {
      if (!constant.original)
        continue;
      Rounding rounding(channelAxisOf(weights, constant));
      Tensor numbers = constant.rounded();
      rounding.error.add(constant.original, numbers);
      if (constant.value == uncast(constant.value))
        rounded[constant.value] = numbers;
      m_roundings[constant.value] = std::move(rounding);
      suspect.tensors.push_back(constant.value);
    }
    if (!suspect.tensors.empty())
      m_suspects.push_back(std::move(suspect));
  }
  m_roundedTwin.emplace(m_duet.later().function, rounded);
}

Interpreter::Changes Blame::faultOf(const Suspect &suspect) const {
  Interpreter::Changes fault;
  if (suspect.kind == Suspect::Activations)
    for (Value value : suspect.tensors)
      fault[value] = [grid = *quantizationOf(value)](const Tensor &tensor) {
        return roundedTo(tensor, grid);
      };
  if (suspect.kind == Suspect::Weights)
    for (const RoundedWeights::Constant &constant : suspect.weights->constants)
      if (constant.original)
        fault[constant.value] = [&](const Tensor &) {
          return constant.rounded();
        };
  return fault;
}

LocalErrors Blame::arithmeticErrors(const Duet::Inputs &inputs) const {
  Tensors actual;
  const Side &later = m_duet.later();
  later.run(inputs.later, [&](Value value, const Tensor &tensor) {
    if (value.getParentBlock()->getParentOp() == later.function &&
        !inspection::isWeight(value))
      actual[value] = tensor;
  });
  // These are rounded by casts, which the twin passes over.
  Interpreter::Changes rounded;
  for (const RoundedWeights &weights : m_weights)
    for (const RoundedWeights::Constant &constant : weights.constants)
      if (constant.original && constant.value != uncast(constant.value))
        rounded[constant.value] = [&](const Tensor &) {
          return constant.rounded();
        };
  auto trace = llvm::expectedToOptional(m_roundedTwin->trace(inputs.real));
  if (!trace)
    return {};
  return Bench(*m_roundedTwin, {})
      .localErrors({std::move(*trace), Tensors()}, actual, std::move(rounded),
                   true);
}

LocalErrors Blame::differences(const Duet::Inputs &inputs,
                               Bench::Effect &residual) const {
  Tensors seen, actual;
  auto keep = [&](Value value, const Tensor &tensor) { seen[value] = tensor; };
  std::vector<Tensor> is = m_twin && !m_areBothRounded
                               ? orThrow(m_twin->run(inputs.real, keep))
                               : m_duet.later().run(inputs.later, keep),
                      was = m_duet.earlier().run(inputs.earlier);
  double worst = 0;
  for (auto [index, partner] : llvm::enumerate(m_duet.outputPartners()))
    if (partner >= 0) {
      Tensor reference = numbersOf(was[partner]);
      ErrorSum &error = residual.emplace_back(ChannelAxis::of(reference));
      error.add(reference, numbersOf(is[index]));
      worst = std::max(worst, error.relativeNoise());
    }
  if (worst <= 100 * kFloatNoise)
    return {};
  for (auto [earlier, later] : m_partners)
    if (seen.contains(later))
      actual[earlier] = seen[later];
  // With no twin for the earlier state, it takes on the later one's roundings.
  Interpreter::Changes rounded;
  for (const RoundedWeights &weights : m_weights)
    for (const RoundedWeights::Constant &constant : weights.constants)
      if (m_areBothRounded && constant.original && constant.partner &&
          isFloatTensor(constant.partner))
        rounded[constant.partner] = [&](const Tensor &) {
          return constant.rounded();
        };
  return m_earlierBench->localErrors(m_earlierBench->start(inputs.earlier),
                                     actual, std::move(rounded),
                                     m_areBothRounded);
}

Blame::Findings Blame::examine(size_t sample) const {
  Duet::Inputs inputs = m_duet.inputsAt(sample);
  Findings findings;
  findings.differences = differences(inputs, findings.residual);
  if (!m_twin)
    return findings;
  orThrow(m_twin->run(inputs.real, [&](Value value, const Tensor &tensor) {
    const Rounding *known = roundingOf(value);
    if (!known || inspection::isWeight(value))
      return;
    Rounding &rounding =
        findings.roundings.try_emplace(value, known->error.axis())
            .first->second;
    std::optional<Quantization> grid = quantizationOf(value);
    if (grid && grid->scales.size() == 1)
      rounding.add(tensor, *grid);
    else
      rounding.error.add(tensor, grid ? roundedTo(tensor, *grid) : tensor);
  }));
  findings.arithmetic = arithmeticErrors(inputs);
  return findings;
}

void Blame::noteLocal(Suspect::Kind kind, Value value,
                      const LocalError &error) {
  auto [entry, isNew] = m_localSuspects.try_emplace(value, m_suspects.size());
  if (isNew) {
    bool isEarlier = kind == Suspect::Difference;
    m_suspects.push_back({.kind = kind,
                          .tensors = {isEarlier ? m_partners[value] : value},
                          .earlier = isEarlier ? value : Value(),
                          .local = ErrorSum(ChannelAxis::of(error.expected))});
  }
  Suspect &suspect = m_suspects[entry->second];
  suspect.local.add(error.expected, error.actual);
  suspect.reversed.add(error.actual, error.expected);
}

void Blame::absorb(const Findings &findings) {
  for (const auto &[value, rounding] : findings.roundings)
    m_roundings[value].merge(rounding);
  for (const auto &[value, error] : findings.arithmetic)
    if (!runsOtherOps(value.getDefiningOp()))
      noteLocal(Suspect::Arithmetic, value, error);
  for (const auto &[value, error] : findings.differences)
    if (!m_areBothRounded || !findings.arithmetic.contains(m_partners[value]))
      noteLocal(Suspect::Difference, value, error);
  if (m_residual.empty())
    m_residual = findings.residual;
  else
    for (auto [sum, more] : llvm::zip(m_residual, findings.residual))
      sum.merge(more);
}

double Blame::residualNoise() const {
  double worst = 0;
  for (const ErrorSum &output : m_residual)
    worst = std::max(worst, output.relativeNoise());
  return worst;
}

void Blame::survey(ArrayRef<size_t> samples) {
  std::vector<Findings> findings(samples.size());
  parallelFor(samples.size(),
              [&](size_t index) { findings[index] = examine(samples[index]); });
  for (const Findings &each : findings)
    absorb(each);
}

void Blame::choose(size_t most) {
  for (const Verdict &verdict : ranking())
    if (m_chosen.size() < most)
      m_chosen.push_back(verdict.suspect - m_suspects.data());
  if (!isChosen(Suspect::Arithmetic))
    m_roundedTwin.reset();
}

bool Blame::isChosen(Suspect::Kind kind) const {
  return llvm::any_of(
      m_chosen, [&](size_t index) { return m_suspects[index].kind == kind; });
}

void Blame::tryOn(size_t sample) {
  Duet::Inputs inputs = m_duet.inputsAt(sample);
  Bench::Start inTwin, inEarlier;
  LocalErrors arithmetic, differing;
  if (m_twin) {
    inTwin = m_twinBench->start(inputs.real);
    m_twinBench->count(inTwin);
  }
  if (isChosen(Suspect::Arithmetic))
    arithmetic = arithmeticErrors(inputs);
  if (Bench::Effect residual; isChosen(Suspect::Difference)) {
    inEarlier = m_earlierBench->start(inputs.earlier);
    m_earlierBench->count(inEarlier);
    differing = differences(inputs, residual);
  }
  parallelFor(m_chosen.size(), [&](size_t index) {
    Suspect &suspect = m_suspects[m_chosen[index]];
    Interpreter::Changes fault = faultOf(suspect);
    if (suspect.kind == Suspect::Difference) {
      if (differing.contains(suspect.earlier))
        fault[suspect.earlier] = differing.lookup(suspect.earlier);
      return m_earlierBench->tryFault(inEarlier, fault, suspect.effect);
    }
    if (Value value = suspect.tensors[0];
        suspect.kind == Suspect::Arithmetic && arithmetic.contains(value))
      fault[value] = arithmetic.lookup(value);
    m_twinBench->tryFault(inTwin, fault, suspect.effect);
  });
}

double Blame::noiseOf(const Suspect &suspect) const {
  bool isDifference = suspect.kind == Suspect::Difference;
  if (!suspect.effect.empty())
    return (isDifference ? m_earlierBench : m_twinBench)
        ->noiseOf(suspect.effect);
  if (isDifference)
    return std::min(suspect.local.relativeNoise(), residualNoise());
  if (suspect.kind == Suspect::Arithmetic)
    return suspect.local.relativeNoise();
  double worst = 0;
  for (Value value : suspect.tensors) {
    const Rounding &rounding = m_roundings.at(value);
    // A small bias is lost altogether, and to no effect.
    bool isBias =
        suspect.kind == Suspect::Weights && value != suspect.tensors[0];
    double whole = std::pow(10, -rounding.error.sqnrDb() / 10);
    worst =
        std::max(worst, isBias ? std::min(whole, 1.0) : rounding.roughNoise());
  }
  return worst;
}

bool Blame::isUndoneLater(const Suspect &suspect) const {
  return suspect.kind == Suspect::Difference &&
         noiseOf(suspect) > 10 * residualNoise();
}

std::vector<Blame::Verdict> Blame::ranking() const {
  std::vector<Verdict> verdicts;
  for (const Suspect &suspect : m_suspects)
    if (double noise = noiseOf(suspect); noise > 0 && !isUndoneLater(suspect))
      verdicts.push_back({&suspect, noise, !suspect.effect.empty()});
  std::ranges::sort(verdicts, {}, [](const Verdict &verdict) {
    return std::tuple(!verdict.isTried, -verdict.noise, verdict.suspect);
  });
  return verdicts;
}

const Rounding *Blame::roundingOf(Value value) const {
  auto found = m_roundings.find(value);
  return found == m_roundings.end() ? nullptr : &found->second;
}

std::vector<std::string> Blame::notes() const {
  std::vector<std::string> notes;
  if (!m_twinFailure.empty())
    notes.push_back("Weights and activations are blamed together, since the "
                    "model cannot be run in float: " +
                    m_twinFailure + ".");
  if (m_sharedRoundings)
    notes.push_back("Both states round " + std::to_string(m_sharedRoundings) +
                    " of the weights and activations alike, so those are no "
                    "cause. An integer kernel still puts some values a step "
                    "away from the float one's, which is not ranked.");
  auto undone = llvm::find_if(m_suspects, [&](const Suspect &suspect) {
    return isUndoneLater(suspect);
  });
  if (undone != m_suspects.end())
    notes.push_back("Some tensors, starting with " +
                    called(undone->tensors[0]) +
                    ", hold other values by design: later ops undo the "
                    "difference, as after equalizing channels.");
  size_t untried = llvm::count_if(
      ranking(), [](const Verdict &verdict) { return !verdict.isTried; });
  if (untried && !m_chosen.empty() && !m_suspects[m_chosen[0]].effect.empty())
    notes.push_back("Only the " + std::to_string(m_chosen.size()) +
                    " suspects with the greatest error of their own were "
                    "tried, and " +
                    std::to_string(untried) + " were not.");
  return notes;
}

} // namespace irscope::comparison
