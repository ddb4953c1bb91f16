#pragma once

#include "model/wire/Bisect_generated.h"
#include "passes/compare/Duet.h"

namespace irscope::bisection {

/// Fills in the culprit's tensor and message: where two states first compute
/// other values, and how.
void findDivergence(const comparison::Duet &duet, size_t samples,
                    wire::CulpritT &culprit);

} // namespace irscope::bisection
