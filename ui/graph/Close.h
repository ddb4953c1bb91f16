#pragma once

#include "ui/graph/Diagram.h"
#include "ui/graph/View.h"

namespace irscope::graph {

/// The ops to which the way is open for this frame alone.
std::vector<uint64_t> opsToShow(const Diagram &diagram, const Folding &folding,
                                uint64_t subject);
/// Has `card` stand for `inner`, and for all that this hides.
void hide(Card &card, const Card &inner);
/// Leaves only the head of each closed box, which takes over the edges into it.
void closeBoxes(Diagram &diagram, Folding &folding, uint64_t subject);

} // namespace irscope::graph
