#pragma once

#include "ui/graph/Card.h"
#include "ui/graph/Pencil.h"

namespace irscope::graph {

/// `selectedOperand` is that of a row to highlight, or -1.
/// The text of a box's head stays right of `sightLeft`.
void paintCard(const Pencil &pencil, const Card &card, int selectedOperand,
               double sightLeft);
/// For small zooms: the title alone, as large as the card allows.
void paintCardTitle(const Pencil &pencil, const Card &card, double zoom);
/// Around a card that the step touched, or that is selected.
void paintRing(const Pencil &pencil, const Card &card, const QColor &color,
               double width);
void paintBadge(const Pencil &pencil, const Card &card);

} // namespace irscope::graph
