#pragma once

#include "passes/explain/Finding.h"
#include "passes/timeline/State.h"

namespace irscope::explanation {

/// Tries our rewrites on a clone of `state`. `found` gets a finding for each
/// first cause that leaves ops behind, and `whyNot` an answer for each op that
/// a rewrite came near.
void findLeftovers(const State &state, Findings &found, Findings &whyNot);

} // namespace irscope::explanation
