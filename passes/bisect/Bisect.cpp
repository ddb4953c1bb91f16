#include "passes/bisect/Bisect.h"

#include "model/wire/Describe.h"
#include "passes/bisect/Divergence.h"
#include "passes/bisect/Rounding.h"
#include "passes/bisect/Scores.h"
#include "passes/tune/Passes.h"

namespace irscope {
namespace {

using namespace bisection;
using namespace comparison;
using wire::Verdict;

constexpr size_t kUsualSamples = 16;

/// Our repairs move float weights to where they will be rounded.
bool preparesQuantization(const wire::StepT &step) {
  static const std::vector<PassSpec> repairs = tuningPasses();
  return !step.isRecorded &&
         std::ranges::count(repairs, step.pass, &PassSpec::name);
}

class Search {
public:
  Search(Timeline &timeline, size_t samples)
      : m_timeline(timeline), m_samples(samples) {}

  wire::BisectionT run(unsigned through, const Timeline::Report &report) {
    for (unsigned pass = 0; pass <= through && !m_found.culprit; ++pass) {
      const wire::StepT &step = m_timeline.step(pass);
      if (pass > 0 && step.status == wire::Status::Done && !step.changed)
        continue;
      report({.step = pass,
              .pass = step.pass,
              .done = pass,
              .total = through + 1});
      wire::StepCheckT check = checkPass(pass);
      if (pass > 0 || check.verdict == Verdict::Unchecked)
        m_found.checks.push_back(std::make_unique<wire::StepCheckT>(check));
      if (check.verdict == Verdict::Differs)
        blame(pass);
    }
    if (!m_good && !m_misfit.empty())
      throw Error(m_misfit);
    return std::move(m_found);
  }

private:
  struct Known {
    wire::StepId step;
    StatePtr state;
  };

  Known fetch(wire::StepId step) {
    return {step, orThrow(m_timeline.state(step))};
  }

  std::unique_ptr<Duet> duetOf(const Known &earlier, const Known &later) {
    return std::make_unique<Duet>(earlier.state, later.state,
                                  m_timeline.source(),
                                  "step " + wire::stepText(earlier.step),
                                  "step " + wire::stepText(later.step));
  }

  bool isQuantizing(const Known &known) {
    return preparesQuantization(m_timeline.step(known.step.pass())) ||
           quantizes(m_good->state->capture().snapshot,
                     known.state->capture().snapshot);
  }

  /// Against the last good state. Throws when it cannot be run.
  wire::StepCheckT judge(const Known &known, bool mayQuantize) {
    std::unique_ptr<Duet> duet = duetOf(*m_good, known);
    Measurement measured(*duet, scoresOf(*duet));
    measured.advance(m_samples);
    m_found.samples = measured.samplesDone();
    wire::StepCheckT check{.pass = known.step.pass(),
                           .sqnrDb = measured.sqnrDb()};
    if (mayQuantize && worstNoise(measured) > kReorderingNoise &&
        isQuantizing(known)) {
      bool isWrong = !preparesQuantization(m_timeline.step(check.pass)) &&
                     findMiscomputed(*duet, measured);
      check.verdict = isWrong ? Verdict::Differs : Verdict::Quantizes;
    } else if (exceedsRounding(*duet, measured)) {
      check.verdict = Verdict::Differs;
      if (measured.relativeNoise() <= kReorderingNoise)
        check.sqnrDb = decibels(worstNoise(measured));
    }
    return check;
  }

  /// Throws when it cannot be run.
  void startFrom(const Known &known) {
    std::unique_ptr<Duet> duet;
    try {
      duet = duetOf(known, known);
    } catch (const Error &error) {
      m_misfit = error.what();
      throw;
    }
    duet->earlier().run(duet->inputsAt(0).earlier);
    m_good = known;
  }

  wire::StepCheckT checkPass(unsigned pass) try {
    Known known = fetch({pass, 0});
    if (!m_good) {
      startFrom(known);
      if (pass > 0)
        throw Error("no state before it can be run");
      return {};
    }
    wire::StepCheckT check;
    try {
      check = judge(known, /*mayQuantize=*/true);
    } catch (const Error &) {
      // With other inputs or outputs, it may still serve those that follow.
      startFrom(known);
      throw;
    }
    if (check.verdict != Verdict::Differs)
      m_good = known;
    return check;
  } catch (const Error &error) {
    return {
        .pass = pass, .verdict = Verdict::Unchecked, .reason = error.what()};
  }

  std::optional<bool> differs(wire::StepId step, bool mayQuantize) try {
    return judge(fetch(step), mayQuantize).verdict == Verdict::Differs;
  } catch (const Error &) {
    return std::nullopt;
  }

  void blame(unsigned pass) {
    wire::StepId good = m_good->step;
    bool mayQuantize = isQuantizing(fetch({pass, 0}));
    uint32_t bad = m_timeline.step(pass).rewrites.size();
    std::vector<uint32_t> open(bad ? bad - 1 : 0);
    std::iota(open.begin(), open.end(), 1);
    while (!open.empty()) {
      auto middle = open.begin() + open.size() / 2;
      std::optional<bool> isBad = differs({pass, *middle}, mayQuantize);
      if (!isBad) {
        open.erase(middle);
      } else if (*isBad) {
        bad = *middle;
        open.erase(middle, open.end());
      } else {
        good = {pass, *middle};
        open.erase(open.begin(), middle + 1);
      }
    }
    m_found.culprit = std::make_unique<wire::CulpritT>(
        wire::CulpritT{.step = {pass, bad}, .lastGood = good});
    findDivergence(*duetOf(fetch(good), fetch({pass, bad})), m_samples,
                   mayQuantize, *m_found.culprit);
  }

  Timeline &m_timeline;
  size_t m_samples;
  std::optional<Known> m_good;
  /// Why the data did not fit a state.
  std::string m_misfit;
  wire::BisectionT m_found;
};

} // namespace

llvm::Expected<wire::BisectionT> bisect(Timeline &timeline,
                                        const wire::BisectT &request,
                                        const Timeline::Report &report) try {
  if (timeline.source().data.empty())
    throw Error("bisecting runs each state: pass --data FILE.npz with typical "
                "inputs, or --data random");
  return Search(timeline, request.samples ? request.samples : kUsualSamples)
      .run(std::min(request.through, timeline.lastPass()), report);
} catch (const Error &error) {
  return llvm::createStringError(error.what());
}

} // namespace irscope
