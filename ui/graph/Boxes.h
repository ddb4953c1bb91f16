#pragma once

#include "model/layout/Nests.h"
#include "ui/graph/Scene.h"

namespace irscope::graph {

inline QPointF toQt(layout::Point point) { return {point.x, point.y}; }
inline QRectF toQt(const layout::Box &box) {
  return {box.x, box.y, box.width, box.height};
}

/// What a program needs of a layout, beyond what a model does: its open boxes,
/// and the order of its ops.
class Boxes {
public:
  /// Adds pins and edges to `graph`, which has a node for each card.
  Boxes(Scene &scene, layout::Graph &graph);

  /// There is none of that.
  bool isPlain() const { return m_isPlain; }
  const layout::Nesting &nesting() const { return m_nesting; }
  /// Gives each head the height of its box. Inner boxes come first.
  std::vector<Enclosure> place(const layout::Layout &layout);

private:
  void addNests();
  void keepProgramOrder(layout::Graph &graph) const;

  Scene &m_scene;
  layout::Nesting m_nesting;
  /// For each nest.
  std::vector<Enclosure> m_boxes;
  bool m_isPlain = true;
};

} // namespace irscope::graph
