#pragma once

#include "model/wire/Run_generated.h"
#include "passes/timeline/Timeline.h"

namespace irscope {

/// Lowers a copy of the state to LLVM, and has irscope-jit run it. What it
/// prints goes to `report` as it comes. An error means that it never started.
llvm::Expected<wire::ProgramReportT>
runAsProgram(const wire::RunProgramT &request, const State &state,
             const wire::SourceT &source, const Timeline::Report &report);

} // namespace irscope
