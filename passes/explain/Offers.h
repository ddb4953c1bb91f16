#pragma once

#include "passes/explain/Finding.h"

namespace irscope::explanation {

/// Gives `finding` the edit of `source` after which `cure` applies, and says
/// what it is. `before` starts the passes that it appends.
void offer(const Cure &cure, const wire::SourceT &source,
           const std::string &before, wire::FindingT &finding);

} // namespace irscope::explanation
