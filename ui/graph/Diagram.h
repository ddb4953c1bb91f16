#pragma once

#include "model/layout/Layout.h"
#include "ui/document/Frame.h"
#include "ui/graph/Card.h"

namespace irscope::graph {

/// Which ops of a frame a diagram holds, and whether it marks their changes.
enum class Side { Plain, Overlay, Before, After };

/// The tensor that an edge carries, in the state that the edge belongs to.
struct Wire {
  const wire::SnapshotT *snapshot = nullptr;
  uint32_t value = 0;
  /// The step took it away.
  bool isGhost = false;
  /// The tensors that it stands for, next to a group; it shows the first.
  int count = 1;
  /// Set when it carries no tensor, and is a way from one block to another.
  const wire::SuccessorT *jump = nullptr;

  /// Its real producer's result, also when the edge is led through ghosts.
  wire::Port port() const;
};

/// An open group, which is a run of cards; or a box: an op's regions, one of
/// them, or a block.
struct Enclosure {
  uint64_t key = 0;
  QString title;
  int first = 0, end = 0;
  /// Once laid out.
  QRectF box;

  /// How many others are around it.
  int depth = 0;
  /// Of a box: the card across its top, else the id of the region that it is.
  int head = -1;
  uint64_t region = 0;

  bool isBox() const { return head >= 0 || region; }
  /// At its corner; while that is out of sight, at the edge of `sight`.
  QRectF titleBox(const QRectF &sight) const;
};

/// The cards and edges of one graph and of the regions in it, before layout.
struct Diagram {
  /// Owns what the cards and wires point to.
  FramePtr frame;
  std::vector<Card> cards;
  /// By the id of a card, or of an op that it hides.
  std::unordered_map<uint64_t, int> cardOf;
  /// Between cards, with one wire for each edge.
  std::vector<layout::Edge> edges;
  std::vector<Wire> wires;
  /// Inner ones come before those around them.
  std::vector<Enclosure> enclosures;

  /// Gives the card's index.
  int add(Card card);
  void connect(const layout::Edge &edge, const Wire &wire);
  /// The op's card, or the one that hides it; else null.
  const Card *find(uint64_t op) const;
  /// Null also when another card hides the op.
  const Card *shown(uint64_t op) const;
  /// The index of the card whose box this one is in, or -1.
  int holderOf(const Card &card) const;
  int indexOf(const Card &card) const { return &card - cards.data(); }
};

/// Whether the frame's diff is the work of a single rewrite.
bool showsOneRewrite(const Frame &frame);

/// Empty when that side has no graph with this id.
Diagram makeDiagram(const FramePtr &frame, uint64_t graph, Side side);

} // namespace irscope::graph
