#pragma once

#include "model/wire/Timeline_generated.h"

#include <optional>
#include <span>

/// Finding one's way along a timeline.
namespace irscope::wire {

/// The last step that has a state.
unsigned lastDone(const TimelineT &timeline);
/// The same, or a later step of a dump that has been read and has none.
unsigned lastTried(const TimelineT &timeline);
/// The nearest step at or before `step` that has a state.
StepId clampStep(const TimelineT &timeline, StepId step);
/// The step whose state `step` starts from; step 0 for itself.
StepId stepBefore(StepId step);
/// The earliest step that has the same state, so that it is fetched only once.
StepId earliestTwin(const TimelineT &timeline, StepId step);
/// The next step that changes something, in direction +1 or -1.
std::optional<StepId> nextChange(const TimelineT &timeline, StepId from,
                                 int direction, bool byRewrite);
/// Ascends along the timeline: a pass's rewrites come before its end.
uint64_t orderOf(StepId step);
/// Of `steps`, which are in order, the nearest in direction +1 or -1.
std::optional<StepId> nextAmong(std::span<const StepId> steps, StepId from,
                                int direction);
/// The same moment in another run of a pass: just after the same application,
/// or else after the nearest earlier one that both runs have; 0 when none is.
uint32_t sameRewrite(const StepT &from, uint32_t rewrite, const StepT &to);
/// Where `step` is after a rerun.
StepId carryStep(const TimelineT &from, StepId step, const TimelineT &to);

/// Among a source's traced steps, it stands for all.
inline constexpr uint32_t kEveryStep = UINT32_MAX;
bool isTraced(const SourceT &source, unsigned step);

/// "model.mlir:3:7: message".
std::string diagnosticText(const DiagnosticT &diagnostic);

} // namespace irscope::wire
