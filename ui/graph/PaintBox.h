#pragma once

#include "ui/graph/Diagram.h"
#include "ui/graph/Pencil.h"

namespace irscope::graph {

/// The ground inside this many boxes.
QColor boxColor(int depth);
/// Of one region among an op's several.
QSizeF regionTitleSize(const QString &title);
QRectF regionTitleBox(const Enclosure &box);

/// Under the edges. Its head is a card, and is painted as one.
void paintBox(const Pencil &pencil, const Diagram &diagram,
              const Enclosure &box);
/// Over the edges.
void paintBoxTitle(const Pencil &pencil, const Enclosure &box);

} // namespace irscope::graph
