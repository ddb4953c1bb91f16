#pragma once

#include "model/wire/Bisect_generated.h"
#include "passes/timeline/Timeline.h"

namespace irscope {

/// Checks each changing pass in turn, since a later one may hide a fault again,
/// and then halves the rewrites of the first that changes the results.
llvm::Expected<wire::BisectionT> bisect(Timeline &timeline,
                                        const wire::BisectT &request,
                                        const Timeline::Report &report);

} // namespace irscope
