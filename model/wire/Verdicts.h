#pragma once

#include "model/wire/Bisect_generated.h"
#include "model/wire/Timeline_generated.h"

/// A bisection in words, for the window and the command line.
namespace irscope::wire {

/// "same", "quantizes: 38.2 dB", "unchecked: " and why.
std::string verdictText(const StepCheckT &check);
/// Which step changes the results and where, or that none was seen to.
std::string conclusionText(const TimelineT &timeline, const BisectionT &found);

} // namespace irscope::wire
