#pragma once

#include "model/wire/Explain_generated.h"

/// What the window and the command line both ask, and say, of findings.
namespace irscope::inspection {

wire::ExplainT explainRequest(const wire::TimelineT &timeline,
                              wire::StepId step);

/// "fault", "cost" or "harmless".
std::string severityOf(const wire::FindingT &finding);
/// "Float island" for float-island.
std::string headingOf(const wire::FindingT &finding);
/// The fix, and what it does to the model; may be empty.
std::string adviceOf(const wire::FindingT &finding);

/// "1 fault, 2 costs."; empty when the state could not be examined.
std::string summaryOf(const wire::ExplanationT &explanation);

/// Why a rewrite left the op, or null.
const wire::FindingT *whyNot(const wire::ExplanationT &explanation,
                             uint64_t op);
/// The findings that the op has a part in, but for the one that whyNot() tells.
std::vector<const wire::FindingT *>
findingsAt(const wire::ExplanationT &explanation, uint64_t op);

} // namespace irscope::inspection
