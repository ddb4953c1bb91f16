#include "model/wire/Steps.h"

#include <unordered_map>

namespace irscope::wire {

unsigned lastDone(const TimelineT &timeline) {
  return clampStep(timeline, {UINT32_MAX, 0}).pass();
}

StepId clampStep(const TimelineT &timeline, StepId step) {
  unsigned pass = std::min<size_t>(
      step.pass(), std::max<size_t>(timeline.steps.size(), 1) - 1);
  while (pass > 0 && timeline.steps[pass]->status != Status::Done)
    --pass;
  if (pass != step.pass())
    return {pass, 0};
  size_t rewrites = timeline.steps[step.pass()]->rewrites.size();
  return {step.pass(), uint32_t(std::min<size_t>(step.rewrite(), rewrites))};
}

unsigned lastTried(const TimelineT &timeline) {
  unsigned last = lastDone(timeline);
  while (last + 1 < timeline.steps.size() &&
         timeline.steps[last + 1]->isRecorded &&
         timeline.steps[last + 1]->status != Status::Pending)
    ++last;
  return last;
}

StepId stepBefore(StepId step) {
  if (step.rewrite() > 1)
    return {step.pass(), step.rewrite() - 1};
  return {step.pass() ? step.pass() - 1 : 0, 0};
}

StepId earliestTwin(const TimelineT &timeline, StepId step) {
  unsigned pass = step.pass();
  if (step.rewrite() && step.rewrite() < timeline.steps[pass]->rewrites.size())
    return step;
  while (pass && !timeline.steps[pass]->changed &&
         !timeline.steps[pass]->isFile)
    --pass;
  return {pass, 0};
}

std::optional<StepId> nextChange(const TimelineT &timeline, StepId from,
                                 int direction, bool byRewrite) {
  auto rewritesOf = [&](unsigned pass) {
    return byRewrite ? uint32_t(timeline.steps[pass]->rewrites.size()) : 0;
  };
  from = clampStep(timeline, from);
  unsigned pass = from.pass(), rewrite = from.rewrite();
  bool forwards = direction > 0;
  if (forwards && rewrite && !byRewrite)
    return StepId(pass, 0);
  if (forwards && rewrite && rewrite < rewritesOf(pass))
    return StepId(pass, rewrite + 1);
  if (!forwards && rewritesOf(pass) && rewrite != 1)
    return StepId(pass, rewrite ? rewrite - 1 : rewritesOf(pass));

  for (int next = int(pass) + direction, last = int(lastDone(timeline));
       next >= 0 && next <= last; next += direction)
    if (timeline.steps[next]->changed || timeline.steps[next]->isFile)
      return StepId(next, forwards ? std::min(rewritesOf(next), 1u)
                                   : rewritesOf(next));
  return std::nullopt;
}

uint64_t orderOf(StepId step) {
  return uint64_t(step.pass()) << 32 | uint32_t(step.rewrite() - 1);
}

std::optional<StepId> nextAmong(std::span<const StepId> steps, StepId from,
                                int direction) {
  auto [first, end] =
      std::ranges::equal_range(steps, orderOf(from), {}, orderOf);
  if (direction > 0 ? end == steps.end() : first == steps.begin())
    return std::nullopt;
  return direction > 0 ? *end : *std::prev(first);
}

uint32_t sameRewrite(const StepT &from, uint32_t rewrite, const StepT &to) {
  std::unordered_map<std::string_view, uint32_t> numbers(to.rewrites.size());
  for (uint32_t index = 0; index < to.rewrites.size(); ++index)
    numbers.emplace(to.rewrites[index]->site, index + 1);
  for (; rewrite > 0; --rewrite)
    if (auto found = numbers.find(from.rewrites[rewrite - 1]->site);
        found != numbers.end())
      return found->second;
  return 0;
}

StepId carryStep(const TimelineT &from, StepId step, const TimelineT &to) {
  unsigned pass = step.pass();
  if (!step.rewrite() || clampStep(from, step) != step || pass > lastDone(to))
    return step;
  return {pass, std::max(1u, sameRewrite(*from.steps[pass], step.rewrite(),
                                         *to.steps[pass]))};
}

bool isTraced(const SourceT &source, unsigned step) {
  return std::ranges::any_of(source.tracedSteps, [&](uint32_t traced) {
    return traced == step || traced == kEveryStep;
  });
}

std::string diagnosticText(const DiagnosticT &diagnostic) {
  std::string place = diagnostic.file;
  if (diagnostic.line)
    place += ":" + std::to_string(diagnostic.line) + ":" +
             std::to_string(diagnostic.column);
  return place.empty() ? diagnostic.message : place + ": " + diagnostic.message;
}

} // namespace irscope::wire
