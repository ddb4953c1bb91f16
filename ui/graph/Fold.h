#pragma once

#include "ui/graph/Diagram.h"
#include "ui/graph/View.h"

namespace irscope::graph {

/// Carries out the folding's edits, and then puts one card in the place of each
/// closed group or box. `subject` is that of the frame's rewrite, or 0.
void fold(Diagram &diagram, Folding &folding, uint64_t subject);

} // namespace irscope::graph
