#pragma once

#include "model/wire/Compare_generated.h"
#include "ui/document/Marks.h"
#include "ui/parts/Parts.h"

namespace irscope::accuracy {

/// The figures at the top of the panel. With `before`, the report from before a
/// fix, each shows the change.
std::vector<inspection::Figures::Figure>
headlineOf(const wire::LossReportT &report, const wire::LossReportT *before);

/// Each op's error, for colouring the graph at `step`.
std::shared_ptr<Heat> heatOf(const wire::LossReportT &report,
                             wire::StepId step);

} // namespace irscope::accuracy
