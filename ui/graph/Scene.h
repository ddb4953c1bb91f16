#pragma once

#include "model/wire/Timeline_generated.h"
#include "ui/graph/BandIndex.h"
#include "ui/graph/Diagram.h"
#include "ui/graph/View.h"

#include <QPainterPath>

namespace irscope::graph {

/// A piece of an edge. The edges of one tensor share their pieces.
struct Line {
  QPointF from, to;
  /// One of the edges that it belongs to.
  int edge = 0;
  /// It is the last piece of that edge, and ends in an arrowhead.
  bool arrives = false;
  /// Beside the arrowhead, the number of the operand; -1 when it is evident.
  int number = -1;
  bool quantized = false, isGhost = false;
  /// Other edges run along it too.
  bool isShared = false;
  /// As in a layout's segment.
  double bulge = 0;

  QPainterPath path() const;
};

/// The type of a result, under its card.
struct Label {
  TensorLabel text;
  Wire wire;
  QRectF box;
  int card = 0;
};

/// Stands for edges that are too long or too many to draw.
struct Tag {
  QString text;
  QRectF box;
  bool incoming = false;
  std::vector<int> edges;
};

/// The rewrite that a step consists of.
struct RewriteNote {
  QString name, detail;
  uint64_t subject = 0;
};

/// Empty unless the frame shows the work of one rewrite.
RewriteNote noteFor(const wire::TimelineT &timeline, const Frame &frame);

/// Explains a single rewrite, beside it.
struct Callout {
  /// From each removed op to the one that absorbed it.
  std::vector<QPainterPath> arrows;
  QString title;
  QStringList lines;
  QRectF box;
  Qt::Alignment alignment = Qt::AlignLeft;
};

template <class Item> struct Layer {
  std::vector<Item> items;
  BandIndex index;

  void add(Item item, const QRectF &box) {
    items.push_back(std::move(item));
    index.add(box);
  }
};

/// A diagram with its geometry. Immutable once made, so any thread may read it.
struct Scene : Diagram {
  uint64_t graph = 0;
  Side side = Side::Plain;
  /// With the folding's edits carried out.
  View view;
  RewriteNote note;
  /// The ops that the filter leaves, and all of the graph's.
  int keptOps = 0, allOps = 0;
  bool hasClosedBoxes = false;
  std::vector<std::pair<Shade, QString>> legend;
  /// Ops from the costliest down, while the colouring is by a cost.
  std::vector<uint64_t> costliest;
  /// For each card, into edges.
  std::vector<std::vector<int>> incoming, outgoing;
  /// For each edge, the height at which it leaves the pieces that it shares.
  std::vector<double> forks;
  BandIndex cardIndex;
  Layer<Line> lines;
  Layer<Label> labels;
  Layer<Tag> tags;
  Layer<QRectF> washes;
  Callout callout;
  QRectF bounds;
  /// Around each card that the step touched, from the top down, whether or not
  /// this side marks them.
  std::vector<QRectF> changes;
  /// What to show of a single rewrite; null for a whole pass.
  QRectF focus;
  uint64_t subject = 0;
  layout::Memory memory;
};

using ScenePtr = std::shared_ptr<const Scene>;

struct SceneRequest {
  FramePtr frame;
  uint64_t graph = 0;
  Side side = Side::Plain;
  RewriteNote note;
  View view;
  /// For each step of the timeline.
  QStringList passNames;
};

/// The sizes and edges that stand for a diagram in layout.
layout::Graph shapesOf(const Diagram &diagram);

/// Resembles `previous` where it can. Null only when stopped.
ScenePtr makeScene(const SceneRequest &request, const Scene *previous = nullptr,
                   const std::stop_token &stop = {});

} // namespace irscope::graph
