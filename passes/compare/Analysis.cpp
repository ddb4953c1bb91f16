#include "passes/compare/Analysis.h"

#include "model/cost/Cost.h"
#include "model/dialect/common/Names.h"
#include "model/wire/Describe.h"
#include "passes/compare/Report.h"

#include "llvm/Support/Path.h"

#include <chrono>

namespace irscope::comparison {
namespace {

constexpr size_t kFewSamples = 16;

bool isFile(const wire::SourceT &source, wire::StepId step) {
  return source.files.size() > 1 && step.pass() < source.files.size();
}

std::string titleOf(const wire::SourceT &source, wire::StepId step) {
  if (!isFile(source, step))
    return "step " + wire::stepText(step);
  const std::string &path = source.files[step.pass()];
  llvm::StringRef name = llvm::sys::path::filename(path);
  auto namesakes = llvm::count_if(source.files, [&](const std::string &other) {
    return llvm::sys::path::filename(other) == name;
  });
  return namesakes > 1 || name == "." ? path : name.str();
}

std::unique_ptr<Duet> duetOf(Timeline &timeline, wire::StepId from,
                             wire::StepId step) {
  const wire::SourceT &source = timeline.source();
  return std::make_unique<Duet>(orThrow(timeline.state(from)),
                                orThrow(timeline.state(step)), source,
                                titleOf(source, from), titleOf(source, step));
}

wire::OutputErrorT outputError(Timeline &timeline, wire::StepId from,
                               wire::StepId step) {
  std::unique_ptr<Duet> duet = duetOf(timeline, from, step);
  Measurement measurement(*duet);
  measurement.advance(kFewSamples);
  return {.sqnrDb = measurement.sqnrDb(),
          .relativeDb = decibels(measurement.relativeNoise())};
}

bool holdsBareBytes(const State &state) {
  return llvm::any_of(state.capture().snapshot.types, [](const auto &type) {
    return type->element == "i8" && type->channels == 0;
  });
}

/// TensorFlow's own quantizer ends in plain integers, whose scales no type
/// tells. The last state that has them, and can be run, then stands in.
wire::StepId lastWithScales(Timeline &timeline, wire::StepId from,
                            wire::StepId step) {
  if (isFile(timeline.source(), step) ||
      !holdsBareBytes(*orThrow(timeline.state(step))) ||
      holdsBareBytes(*orThrow(timeline.state(from))))
    return step;
  for (int pass = int(step.pass()) - 1; pass > int(from.pass()); --pass)
    try {
      wire::StepId candidate(pass, 0);
      StatePtr state = orThrow(timeline.state(candidate));
      if (isRounded(state->module()) && !holdsBareBytes(*state) &&
          outputError(timeline, candidate, step).sqnrDb > 0)
        return candidate;
    } catch (const Error &) {
      continue;
    }
  return step;
}

/// A quantized state's tensors and weights are those of the last float state,
/// after all fusing. That stands in for `from` if it computes the same.
wire::StepId nearestFloat(Timeline &timeline, wire::StepId from,
                          wire::StepId step, std::vector<std::string> &notes) {
  constexpr int kMostTried = 8;
  constexpr double kSameDb = 80;
  if (isFile(timeline.source(), step) ||
      !isRounded(orThrow(timeline.state(step))->module()))
    return from;
  StatePtr last;
  for (int pass = int(step.pass()) - 1, tried = 0;
       pass > int(from.pass()) && tried < kMostTried; --pass) {
    wire::StepId candidate(pass, 0);
    StatePtr state =
        llvm::expectedToOptional(timeline.state(candidate)).value_or(nullptr);
    if (!state || state == last || isRounded(state->module()))
      continue;
    last = state;
    ++tried;
    if (state == llvm::expectedToOptional(timeline.state(from)))
      return candidate;
    try {
      if (outputError(timeline, from, candidate).sqnrDb >= kSameDb)
        return candidate;
    } catch (const Error &error) {
      notes.push_back("The last float state stands in for step " +
                      wire::stepText(from) + ", because " + error.what() + ".");
      return candidate;
    }
  }
  return from;
}

/// How many runs of a state the trials may take, all in all. It depends on the
/// model alone, so that the answer does not depend on the machine.
double affordableRuns(const State &state) {
  // In multiply-accumulates.
  constexpr double kWork = 3e11, kWorkPerOp = 1e5, kWorkPerValue = 30;
  const wire::SnapshotT &snapshot = state.capture().snapshot;
  double work = double(costsOf(snapshot).total.macs) + kWorkPerOp;
  for (const auto &op : snapshot.ops)
    for (uint32_t result : op->results) {
      double values = 1;
      for (int64_t size : wire::typeOf(snapshot, result).shape)
        values *= double(std::max<int64_t>(size, 1));
      work += kWorkPerOp + kWorkPerValue * values;
    }
  return kWork / work;
}

} // namespace

/// The stages come in the order that gives a rough answer soonest.
class Analysis::Job {
public:
  Job(Timeline &timeline, const wire::FindLossT &request)
      : m_request(request), m_isRandom(timeline.source().data == "random"),
        m_areFiles(isFile(timeline.source(), request.step) ||
                   (request.from.pass() + 1 < timeline.source().files.size())),
        m_step(lastWithScales(timeline, request.from, request.step)),
        m_from(nearestFloat(timeline, request.from, m_step, m_notes)),
        m_duet(duetOf(timeline, m_from, m_step)),
        m_pairing(pairTensors(*m_duet)),
        m_measurement(*m_duet, m_pairing.tensors) {
    if (m_step != request.step) {
      m_shown = duetOf(timeline, m_from, request.step);
      m_shownOutputs.emplace(*m_shown);
      m_notes.push_back("Tensors and causes are measured at step " +
                        wire::stepText(m_step) +
                        ", the last whose types hold the scales.");
    }
    measure(m_batch);
    if (m_areFiles)
      requireKinship();
    m_blame.emplace(*m_duet, m_pairing);
    m_blame->survey({0});
    m_reporter.emplace(*m_duet, m_pairing, m_measurement, *m_blame,
                       isFile(timeline.source(), request.step), *shown().state);
    if (m_isRandom)
      m_notes.emplace_back("The inputs are random, and not real data.");
  }

  bool answers(const wire::FindLossT &request) const {
    return request.from == m_request.from && request.step == m_request.step &&
           request.samples == m_request.samples;
  }
  bool isDone() const {
    return !m_samples.empty() && m_tried == m_samples.size();
  }

  void advance() {
    if (!m_measurement.isDone())
      return measure(4 * m_batch);
    if (m_samples.empty())
      chooseSamples();
    if (m_surveyed < m_samples.size()) {
      llvm::ArrayRef batch =
          llvm::ArrayRef(m_samples).drop_front(m_surveyed).take_front(m_batch);
      m_blame->survey(batch);
      m_surveyed += batch.size();
      return;
    }
    if (m_tried == 0)
      m_blame->choose(std::max<size_t>(
          kLeastSuspects,
          size_t(4 * affordableRuns(*m_duet->later().state) / kFewSamples)));
    m_blame->tryOn(m_samples[m_tried++]);
  }

  wire::ProgressT progress() const {
    auto at = [](const char *activity, size_t done, size_t total) {
      return wire::ProgressT{
          .pass = activity, .done = uint32_t(done), .total = uint32_t(total)};
    };
    if (m_samples.empty())
      return at("measuring errors", m_measurement.samplesDone(),
                m_duet->samples());
    return at("ranking causes", m_tried, m_samples.size());
  }

  wire::LossReportT report() const {
    wire::LossReportT report =
        m_reporter->report(m_shownOutputs ? *m_shownOutputs : m_measurement);
    report.laterTitle = shown().title;
    wire::ProgressT now = progress();
    report.from = m_from;
    report.isDone = isDone();
    report.activity = now.pass;
    report.done = now.done;
    report.total = now.total;
    report.triedSamples = m_tried;
    // These fixes are fitted to samples, and refuse made-up ones.
    for (const auto &cause : report.causes)
      std::erase_if(cause->fixes, [&](const auto &fix) {
        return m_isRandom &&
               llvm::any_of(fix->entries, [](llvm::StringRef entry) {
                 return entry.starts_with("equalize@") ||
                        entry.starts_with("clip@");
               });
      });
    report.notes.insert(report.notes.end(), m_notes.begin(), m_notes.end());
    return report;
  }

  const Reporter &reporter() const { return *m_reporter; }

private:
  static constexpr size_t kLeastSuspects = 96, kMostSamples = 128;

  const Side &shown() const { return (m_shown ? m_shown : m_duet)->later(); }

  void measure(size_t samples) {
    m_measurement.advance(samples);
    if (m_shownOutputs)
      m_shownOutputs->advance(samples);
  }

  /// Two files may fit the same data and yet have nothing in common.
  void requireKinship() const {
    constexpr double kAlikeDb = 6;
    if (checkKinship(*m_duet, m_pairing) || m_measurement.sqnrDb() > kAlikeDb)
      return;
    for (auto [pair, error] :
         llvm::zip(m_pairing.tensors, m_measurement.sums().tensors))
      if (uncast(pair.later).getDefiningOp() && error.whole().signal > 0 &&
          error.sqnrDb() > kAlikeDb)
        return;
    auto isNamedAlike = [](const TensorPair &pair) {
      return pair.later != uncast(pair.later) ||
             mlir::isa<mlir::BlockArgument>(pair.later) ||
             tensorName(pair.earlier) == tensorName(pair.later);
    };
    bool isSameGraph = m_pairing.unpaired.empty() &&
                       llvm::all_of(m_pairing.tensors, isNamedAlike);
    if (!isSameGraph && !haveCommonConstant(*m_duet) &&
        !haveTurnedWeights(*m_duet))
      m_duet->refuse("no weight, tensor or output of one is like the other's");
  }

  /// Spread over the data, with the sample that fares worst among them.
  void chooseSamples() {
    const State &later = *m_duet->later().state;
    double perSample = 2.0 * (later.capture().snapshot.opCount + 1);
    size_t count = m_request.samples
                       ? m_request.samples
                       : std::clamp(size_t(affordableRuns(later) / perSample),
                                    kFewSamples, kMostSamples);
    count = std::min(count, m_duet->samples());
    for (size_t i = 0; i < count; ++i)
      m_samples.push_back(i * m_duet->samples() / count);
    if (size_t worst = m_measurement.worstSample();
        count > 1 && !llvm::is_contained(m_samples, worst))
      m_samples.back() = worst;
  }

  wire::FindLossT m_request;
  bool m_isRandom, m_areFiles;
  size_t m_batch = 2 * std::max(std::thread::hardware_concurrency(), 1u);
  std::vector<std::string> m_notes;
  wire::StepId m_step, m_from;
  std::unique_ptr<Duet> m_duet;
  Pairing m_pairing;
  Measurement m_measurement;
  /// Set when another state stands in for the one that was asked for.
  std::unique_ptr<Duet> m_shown;
  std::optional<Measurement> m_shownOutputs;
  std::optional<Blame> m_blame;
  std::optional<Reporter> m_reporter;
  /// Those that the ranking uses. The first is surveyed at the start.
  std::vector<size_t> m_samples;
  size_t m_surveyed = 1, m_tried = 0;
};

Analysis::Analysis(Timeline &timeline) : m_timeline(timeline) {}
Analysis::~Analysis() = default;

llvm::Expected<wire::LossReportT>
Analysis::findLoss(const wire::FindLossT &request,
                   const Timeline::Report &report) try {
  using Clock = std::chrono::steady_clock;
  auto end = Clock::now() + std::chrono::milliseconds(request.milliseconds);
  auto hasTime = [&] { return !request.milliseconds || Clock::now() < end; };
  if (!m_job || !m_job->answers(request)) {
    m_job.reset();
    m_job = std::make_unique<Job>(m_timeline, request);
  } else if (!m_job->isDone()) {
    m_job->advance();
  }
  while (!m_job->isDone() && hasTime()) {
    report(m_job->progress());
    m_job->advance();
  }
  return m_job->report();
} catch (const Error &error) {
  m_job.reset();
  return llvm::createStringError(llvm::Twine(error.what()));
}

void Analysis::forget() { m_job.reset(); }

wire::ChannelErrorsT
Analysis::channelErrors(const wire::GetChannelErrorsT &request) const {
  return m_job ? m_job->reporter().channelErrors(request.tensor)
               : wire::ChannelErrorsT();
}

llvm::Expected<wire::OutputErrorT>
Analysis::compareOutputs(const wire::CompareOutputsT &request) try {
  return outputError(m_timeline, request.from, request.step);
} catch (const Error &error) {
  return llvm::createStringError(llvm::Twine(error.what()));
}

} // namespace irscope::comparison
