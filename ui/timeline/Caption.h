#pragma once

#include "model/wire/Timeline_generated.h"
#include "ui/document/Frame.h"
#include "ui/style/TextLine.h"

namespace irscope {

/// "Rewrite 13 of 24", "Pass 3 of 20", "Input".
QString positionText(const wire::TimelineT &timeline, wire::StepId step);
/// What the frame's step did, with the labels of its ops in bold.
Spans captionOf(const wire::TimelineT &timeline, const Frame &frame,
                uint64_t selected = 0);

} // namespace irscope
