#pragma once

#include "model/wire/Bisect_generated.h"
#include "passes/compare/Duet.h"

namespace irscope::bisection {

/// Fills in the culprit's tensor and message: where two states first compute
/// other values, and how. If the step `quantizes`, rounding does not count.
void findDivergence(const comparison::Duet &duet, size_t samples,
                    bool quantizes, wire::CulpritT &culprit);

} // namespace irscope::bisection
