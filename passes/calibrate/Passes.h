#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// calibrate: runs data through the model, and notes each tensor's range in a
/// quantfork.stats.
PassSpec calibrate();
/// narrow-ranges: runs the data again, and narrows those ranges to a percentile
/// or to the least squared error.
PassSpec narrowRanges();

std::vector<PassSpec> calibrationPasses();

} // namespace irscope
