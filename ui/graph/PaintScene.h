#pragma once

#include "ui/graph/Motion.h"
#include "ui/graph/Spots.h"

class QPainter;

namespace irscope::graph {

/// Below these zooms, cards show only their titles, and then nothing.
constexpr double kDetailZoom = 0.55, kTitleZoom = 0.25;

/// What is drawn to stand out.
struct Emphasis {
  uint64_t op = 0;
  std::optional<wire::Port> tensor;
  /// All that the viewer sees, of which a paint may cover only a part.
  QRectF sight;
  const Spots *spots = nullptr;
};

/// Paints what lies in `area`, through the painter's transform, in as much
/// detail as can be read at `zoom`.
void paintScene(QPainter &painter, const Scene &scene, const QRectF &area,
                double zoom, const Emphasis &emphasis = {},
                const Motion *motion = nullptr);

} // namespace irscope::graph
