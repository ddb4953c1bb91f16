#pragma once

#include "model/diff/Diff.h"
#include "ui/graph/Look.h"

#include <QRectF>
#include <QString>

#include <span>

namespace irscope::graph {

/// A line in a card's body.
struct Row {
  QString name, value;
  /// The constant operand that it shows, or -1.
  int operand = -1;
  /// The id of the function or region that it leads into, or 0.
  uint64_t graph = 0;
  bool quantized = false;
  Change change = Change::None;
  /// The id of the op that it leads to, such as a global; or 0.
  uint64_t target = 0;
};

/// What an edge says of its tensor: "i8", "1×32×32×16", "· scale 0.0316".
struct TensorLabel {
  QString element, shape, range;
  bool quantized = false;

  double width() const;
  bool operator==(const TensorLabel &) const = default;
};

TensorLabel labelOf(const wire::SnapshotT &snapshot, uint32_t value);

struct Group;

/// An op, or a closed group of ops, as it is drawn.
struct Card {
  const wire::SnapshotT *snapshot = nullptr;
  /// Of a group, the first; and its index in the snapshot.
  const wire::OpT *op = nullptr;
  int index = 0;
  /// The op's, or one of the group's own.
  uint64_t id = 0;
  wire::Family family = wire::Family::Other;
  QString title, label, activation;
  std::vector<Row> rows;
  Change change = Change::None;
  /// A removed op among those that are left.
  bool isGhost = false;
  bool activationIsNew = false;
  QRectF box;
  Shade shade;
  std::shared_ptr<const Group> group;

  /// Of an op with regions, or a block. An open one is the head of a box.
  enum Body { None, Open, Closed } body = None;
  bool isBlock = false;
  /// Beside the title: "slt, %3, 8".
  QString detail;
  /// The id of the card whose box it is in, or 0. That comes before it.
  uint64_t holder = 0;
  /// Which of the holder's regions it is in, if that has several.
  const wire::GraphT *region = nullptr;
  /// The ids of all that is inside it, while it is closed.
  std::vector<uint64_t> hidden;
  /// Once laid out: how many boxes are around it, and the height of its own.
  int depth = 0;
  double boxHeight = 0;

  /// A graph's input or output.
  bool isBoundary() const;
  bool isPill() const;
  /// What to call it in a sentence.
  QString name() const;
  /// A group's members, or else itself.
  std::span<const Card> ops() const;
  /// Sizes it to its text.
  void fit(double leastWidth);
  void addRow(Row row);
  /// With the box under it, if it is open.
  QRectF hull() const;
  QRectF rowBox(size_t row) const;
  QRectF footerBox() const;
};

struct Group {
  std::vector<Card> members;
  /// How many times its block repeats.
  int turns = 1;
  /// In full; of the first turn.
  QString scope;
};

/// A convolution or the like.
bool isHeavy(wire::Family family);
/// Sizes the card, but leaves it at the origin.
Card makeCard(const wire::SnapshotT &snapshot, int op, double leastWidth,
              bool isGhost = false);
/// A row that leads into a function or region.
Row rowFor(const wire::GraphT &graph);
/// "%3", or a constant's value.
QString valueText(const wire::SnapshotT &snapshot, int value);
/// A width that suits most cards of a model, so that their edges line up.
double commonWidth(const wire::SnapshotT &snapshot);
/// Marks the rows and the footer that differ from what the op had before.
void markParts(Card &card, const wire::SnapshotT &before, int op);
/// A function's name, or a region's; never empty.
QString graphName(const wire::GraphT &graph);

} // namespace irscope::graph
