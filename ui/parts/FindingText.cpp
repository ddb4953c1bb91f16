#include "ui/parts/FindingText.h"

#include <algorithm>

namespace irscope::inspection {

wire::ExplainT explainRequest(const wire::TimelineT &timeline,
                              wire::StepId step) {
  unsigned file = std::min<size_t>(step.pass(), timeline.steps.size() - 1);
  while (file > 0 && !timeline.steps[file]->isFile)
    --file;
  wire::ExplainT request;
  request.step = step;
  for (const auto &diagnostic : timeline.diagnostics)
    if (diagnostic->step == file)
      request.warnings.push_back(
          std::make_unique<wire::DiagnosticT>(*diagnostic));
  return request;
}

std::string severityOf(const wire::FindingT &finding) {
  return finding.harm == wire::Harm::Fault  ? "fault"
         : finding.harm == wire::Harm::Cost ? "cost"
                                            : "harmless";
}

std::string headingOf(const wire::FindingT &finding) {
  std::string heading = finding.kind;
  std::ranges::replace(heading, '-', ' ');
  heading[0] = char(std::toupper(heading[0]));
  return heading;
}

std::string adviceOf(const wire::FindingT &finding) {
  if (finding.remedy == wire::Remedy::Unknown)
    return finding.fix;
  if (finding.remedy == wire::Remedy::KeepsFunction)
    return finding.fix + " That keeps the model's function.";
  return (finding.fix.empty() ? "Any fix" : finding.fix + " That") +
         " changes the model's function, so it needs retraining.";
}

std::string summaryOf(const wire::ExplanationT &explanation) {
  if (!explanation.isExamined)
    return "";
  auto counted = [&](wire::Harm harm, const std::string &noun) {
    auto count =
        std::ranges::count_if(explanation.groups, [&](const auto &group) {
          return group->findings.front()->harm == harm;
        });
    return (count ? std::to_string(count) : "no") + " " + noun +
           (count == 1 ? "" : "s");
  };
  return "Found " + counted(wire::Harm::Fault, "fault") + " and " +
         counted(wire::Harm::Cost, "cost") + ".";
}

const wire::FindingT *whyNot(const wire::ExplanationT &explanation,
                             uint64_t op) {
  auto found = std::ranges::find_if(
      explanation.whyNot, [&](const auto &answer) { return answer->op == op; });
  return found == explanation.whyNot.end() ? nullptr : found->get();
}

std::vector<const wire::FindingT *>
findingsAt(const wire::ExplanationT &explanation, uint64_t op) {
  bool isAnswered = whyNot(explanation, op);
  std::vector<const wire::FindingT *> found;
  for (const auto &group : explanation.groups)
    for (const auto &finding : group->findings)
      if ((finding->op == op || std::ranges::count(finding->related, op)) &&
          (!isAnswered || finding->rewrite.empty()))
        found.push_back(finding.get());
  return found;
}

} // namespace irscope::inspection
