#pragma once

#include "ui/graph/Scene.h"

class QPainter;

namespace irscope::graph {

/// Plain boxes and hairlines. The transform may scale x and y differently.
void paintOverview(QPainter &painter, const Scene &scene, const QRectF &area);

} // namespace irscope::graph
