#pragma once

#include "model/wire/Timeline_generated.h"
#include "passes/timeline/State.h"

namespace irscope {

/// Gives `step` a merge for each op of `after` that several of `before` became.
void noteMerges(const State &before, const State &after, wire::StepT &step);

} // namespace irscope
