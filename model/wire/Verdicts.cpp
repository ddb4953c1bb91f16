#include "model/wire/Verdicts.h"

#include "model/wire/Describe.h"

#include <cmath>

namespace irscope::wire {
namespace {

std::string culpritText(const TimelineT &timeline, const BisectionT &found) {
  const CulpritT &culprit = *found.culprit;
  const StepT &step = *timeline.steps[culprit.step.pass()];
  std::string text = "Step " + stepText(culprit.step) + ", " + step.pass;
  if (culprit.step.rewrite())
    text += ", " + step.rewrites[culprit.step.rewrite() - 1]->name;
  text += ", is the first to change the results. ";
  bool skipsRewrites = culprit.step.rewrite() >
                       1 + (culprit.lastGood.pass() == culprit.step.pass()
                                ? culprit.lastGood.rewrite()
                                : 0);
  if (skipsRewrites ||
      std::ranges::any_of(found.checks, [&](const auto &check) {
        return check->verdict == Verdict::Unchecked &&
               check->pass > culprit.lastGood.pass();
      }))
    text += "It may also be an unchecked step since " +
            stepText(culprit.lastGood) + ". ";
  return text + culprit.message;
}

} // namespace

std::string verdictText(const StepCheckT &check) {
  std::string figure = std::isfinite(check.sqnrDb)
                           ? ", SQNR " + numberText(check.sqnrDb, 3) + " dB"
                           : "";
  switch (check.verdict) {
  case Verdict::Quantizes:
    return "quantizes" + figure;
  case Verdict::Differs:
    return "changes the results" + figure;
  case Verdict::Unchecked:
    return "unchecked: " + check.reason;
  default:
    return figure.empty() ? "same results" : "same but for rounding" + figure;
  }
}

std::string conclusionText(const TimelineT &timeline, const BisectionT &found) {
  if (found.culprit)
    return culpritText(timeline, found);
  size_t unchecked =
      std::ranges::count(found.checks, Verdict::Unchecked,
                         [](const auto &check) { return check->verdict; });
  if (found.checks.empty())
    return "No step changes the model, so there is nothing to check.";
  if (unchecked == found.checks.size())
    return "No step could be checked: " + found.checks.back()->reason;
  std::string text = "No step changes the results beyond rounding, on " +
                     std::to_string(found.samples) +
                     (found.samples == 1 ? " sample" : " samples");
  return unchecked ? text + "; " + std::to_string(unchecked) +
                         " could not be checked."
                   : text + ".";
}

} // namespace irscope::wire
