#pragma once

#include "ui/document/Document.h"
#include "ui/graph/Pick.h"

namespace irscope::graph {

/// What the user can do in a graph, apart from moving the camera. It keeps the
/// view, and a cursor, which unlike the document's selection may be on a group.
class Navigator : public QObject {
  Q_OBJECT
public:
  enum Direction { Up, Down, Left, Right };
  /// Where the camera goes once a new view is laid out.
  enum class Aim { Stay, Cursor, Whole };

  explicit Navigator(Document &document);

  const View &view() const { return m_view; }
  /// The view for a frame or graph other than the one on show.
  void prepareFor(uint64_t graph);
  /// The scenes now on show; the one after the step comes first.
  void adopt(const std::vector<ScenePtr> &scenes);

  /// An op that the current card shows or hides, or 0.
  uint64_t cursor() const;
  /// Null without a cursor.
  const Card *current() const;
  /// The current card's producers or readers, from left to right.
  std::vector<const Card *> neighbours(Direction direction) const;
  void goTo(const Card &card, bool reveal = true);

  void select(const Pick &pick);
  /// A double click: opens a group, closes an op's, or follows an edge.
  void activate(const Pick &pick);
  /// Without a cursor, it starts at the first card in `sight`.
  void move(Direction direction, const QRectF &sight);
  /// To the far end of the picked edge, else of the current card's longest.
  void followEdge();
  /// Each time, to the next op in the order of cost.
  void goToCostliest();

  void setCollapsed(bool collapsed);
  void edit(Folding::Edit::Kind kind);
  void setFilter(Filter::Kind kind);
  void widenFilter(int by);
  void setColouring(Colouring colouring);

Q_SIGNALS:
  void viewChanged(irscope::graph::Navigator::Aim aim);
  void cursorChanged(bool reveal);

private:
  /// The scene that has the cursor, else the first; null when there is none.
  const Scene *scene() const;
  void followSelection(bool reveal);
  std::vector<const Card *> siblings() const;
  /// False when the edit is about no box.
  bool editBox(const Card &card, Folding::Edit::Kind kind);

  Document &m_document;
  View m_view;
  std::vector<ScenePtr> m_scenes;
  /// The cursor while the document has no selection.
  uint64_t m_groupOp = 0;
  /// The op that the cursor came from, along an edge, and which way.
  uint64_t m_origin = 0;
  Direction m_arrival = Down;
  /// The other end of the edge that was picked or followed last.
  uint64_t m_farEnd = 0;
  uint64_t m_lastCostly = 0;
  bool m_seeksCostliest = false, m_hasShownHeat = false;
};

} // namespace irscope::graph
