#include "ui/workspace/StepName.h"

namespace irscope {

std::string StepName::text() const {
  return (pass.empty() ? std::to_string(index) : pass) +
         (rewrite.empty() ? "" : ", " + rewrite);
}

StepName nameOf(wire::StepId step) {
  return {.index = step.pass(),
          .rewrite = step.rewrite() ? std::to_string(step.rewrite()) : ""};
}

StepName nameOf(const wire::TimelineT &timeline, wire::StepId step) {
  StepName name = nameOf(step);
  if (step.pass() >= timeline.steps.size())
    return name;
  const wire::StepT &own = *timeline.steps[step.pass()];
  if (own.isFile)
    return name;
  name.pass = own.pass;
  for (unsigned earlier = 0; earlier < step.pass(); ++earlier)
    name.occurrence += timeline.steps[earlier]->pass == own.pass;
  if (step.rewrite() == 0 || step.rewrite() > own.rewrites.size())
    return name;
  StepName bySite = name;
  bySite.rewrite = own.rewrites[step.rewrite() - 1]->site;
  return findStep(timeline, bySite) == step ? bySite : name;
}

std::optional<unsigned> findPass(const wire::TimelineT &timeline,
                                 const StepName &name) {
  unsigned seen = 0;
  for (unsigned index = 0; index < timeline.steps.size(); ++index)
    if (name.pass.empty() ? index == name.index
                          : timeline.steps[index]->pass == name.pass &&
                                ++seen == name.occurrence)
      return index;
  return std::nullopt;
}

std::optional<wire::StepId> findStep(const wire::TimelineT &timeline,
                                     const StepName &name) {
  std::optional<unsigned> pass = findPass(timeline, name);
  if (!pass)
    return std::nullopt;
  if (name.rewrite.empty())
    return wire::StepId(*pass, 0);
  const auto &rewrites = timeline.steps[*pass]->rewrites;
  for (unsigned number = 1; number <= rewrites.size(); ++number)
    if (name.rewrite == rewrites[number - 1]->site ||
        name.rewrite == std::to_string(number))
      return wire::StepId(*pass, number);
  return std::nullopt;
}

} // namespace irscope
