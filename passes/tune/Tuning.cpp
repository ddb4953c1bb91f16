#include "passes/tune/Tuning.h"

#include "passes/calibrate/Sampling.h"
#include "passes/calibrate/Stats.h"
#include "passes/quant/Casts.h"
#include "passes/rewrite/PassRun.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr size_t kSamplesForEachAside = 6;
constexpr size_t kMostSetAside = 32;

} // namespace

SampleSplit::SampleSplit(size_t count)
    : m_count(count), m_asideCount(std::min<size_t>(
                          count / kSamplesForEachAside, kMostSetAside)) {}

bool SampleSplit::isSetAside(size_t sample) const {
  return (sample + 1) * m_asideCount / m_count >
         sample * m_asideCount / m_count;
}

std::vector<size_t> SampleSplit::setAside() const {
  std::vector<size_t> samples;
  for (size_t sample = 0; sample < m_count; ++sample)
    if (isSetAside(sample))
      samples.push_back(sample);
  return samples;
}

std::vector<size_t> SampleSplit::learned(size_t most) const {
  std::vector<size_t> samples;
  most = std::min(most, learnedCount());
  for (size_t sample = 0, seen = 0; sample < m_count; ++sample)
    if (!isSetAside(sample) && seen++ * most >= samples.size() * learnedCount())
      samples.push_back(sample);
  samples.resize(std::min(samples.size(), most));
  return samples;
}

std::string reasonNotToTune(func::FuncOp function, const PassOptions &options) {
  // The casts that a pass has added are volatile, or come from such a one.
  auto bringsScale = [](Value value) {
    if (!scaleOf(value))
      return false;
    for (; value != originOf(value);
         value = value.getDefiningOp()->getOperand(0))
      if (value.getDefiningOp()->hasAttr(kVolatile))
        return false;
    return true;
  };
  if (llvm::any_of(function.getArguments(), bringsScale) ||
      llvm::any_of(function.getOps(), [&](Operation &op) {
        return op.getNumOperands() > 0 &&
               llvm::any_of(op.getResults(), bringsScale);
      }))
    return "the model brings its own scales";
  const auto &data = options.get<std::string>("data");
  if (data.empty() || data == "random")
    return "that needs real samples, from --data";
  return "";
}

PassSpec tuningPass(std::string name, std::string summary,
                    std::vector<OptionSpec> options,
                    std::vector<Rewrite> rewrites, Tune tune) {
  llvm::append_range(options, dataOptions());
  auto run = [tune](const PassOptions &given, ModuleOp module,
                    Recorder &recorder) -> LogicalResult {
    FailureOr<func::FuncOp> function = functionToSample(module, given);
    if (failed(function))
      return failure();
    return reasonNotToTune(*function, given).empty()
               ? tune(*function, given, recorder)
               : success();
  };
  return {std::move(name), std::move(summary), std::move(options),
          [rewrites, run](const PassOptions &given) {
            return std::vector<Phase>{{rewrites, std::bind_front(run, given)}};
          }};
}

OptionSpec perTensorOption() {
  return {"disable-per-channel", false,
          "Each layer's weights are going to have one scale"};
}

LogicalResult runUnrecorded(const PassSpec &pass, ModuleOp copy,
                            const PassOptions &given) {
  PassOptions options = given;
  for (const OptionSpec &option : pass.options)
    options.values.try_emplace(option.name, option.defaultValue);
  // The timeline's own run of the pass gives the same warnings.
  ScopedDiagnosticHandler quiet(copy.getContext(), [](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
  });
  Lineages lineages;
  IdSource ids(0);
  copy.walk([&](Operation *op) { lineages[op].id = ids.next(); });
  return PassRun(copy, lineages, {.step = 1}).run(pass.phases(options));
}

Ranged::Ranged(const ScaleGroup &group) : range{INFINITY, -INFINITY} {
  for (Value tensor : group.tensors)
    if (std::optional<Range> own = statsRange(statsOn(tensor))) {
      tensors.push_back(tensor);
      range = {std::min(range.min, own->min), std::max(range.max, own->max)};
    }
}

void Ranged::set(RewriterBase &rewriter, Range to) const {
  for (Value tensor : tensors)
    setRange(rewriter, tensor, to);
}

void Peaks::add(float peak) {
  if (m_count < m_peaks.size())
    ++m_count;
  else if (!(peak > m_peaks.back()))
    return;
  size_t at = m_count - 1;
  for (; at > 0 && m_peaks[at - 1] < peak; --at)
    m_peaks[at] = m_peaks[at - 1];
  m_peaks[at] = peak;
}

double Peaks::overshoot() const {
  if (m_count == 0)
    return 0;
  // In an exponential tail it is the mean excess over any level. A guess stands
  // in for the peaks that too few samples do not give.
  constexpr double kGuess = 0.3;
  double excess =
      double(m_peaks.size() - m_count) * kGuess * std::abs(greatest());
  for (float peak : ArrayRef(m_peaks).take_front(m_count))
    excess += peak - least();
  return excess / double(m_peaks.size() - 1);
}

} // namespace irscope
