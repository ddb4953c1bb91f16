#include "ui/graph/Pick.h"

#include "model/wire/Describe.h"
#include "ui/graph/Look.h"
#include "ui/graph/PaintBox.h"
#include "ui/graph/PaintScene.h"
#include "ui/style/Marks.h"
#include "ui/style/OpSummary.h"
#include "ui/style/TextLine.h"

namespace irscope::graph {
namespace {

constexpr double kReachPixels = 5;
constexpr size_t kMostListed = 10;
constexpr double kTipWidth = 420;

QString joined(QStringList lines) {
  lines.removeAll(QString());
  for (QString &line : lines)
    line = fitted(Face::Body, line, 600);
  return lines.join('\n');
}

QString describeValue(const wire::SnapshotT &snapshot, uint32_t index) {
  const wire::ValueT &value = *snapshot.values[index];
  const wire::TypeT &type = *snapshot.types[value.type];
  std::string range;
  if (value.hasRange)
    range = "calibrated range " + wire::numberText(value.rangeMin) + " … " +
            wire::numberText(value.rangeMax);
  return joined({printable(value.name), printable(wire::typeText(type)),
                 printable(wire::quantText(type)), printable(range),
                 printable(value.preview)});
}

QString describeCard(const Card &card) {
  if (card.group)
    return joined({card.title,
                   card.group->turns == 1 ? card.group->scope : QString(),
                   counted(card.group->members.size(), "op", "ops") +
                       " · double-click to " +
                       (card.group->turns > 1 ? "open the first" : "expand")});
  QStringList lines{printable(card.op->name),
                    printable(wire::kindOf(*card.snapshot, *card.op).name)};
  if (card.change != Change::None)
    lines.back() += " · " + wordFor(card.change);
  lines << card.detail;
  if (card.body != Card::None)
    lines << (card.body == Card::Open ? "Double-click to collapse"
                                      : "Double-click to expand");
  lines << wrapped(opSummary(wire::kindOf(*card.snapshot, *card.op).name),
                   kTipWidth);
  for (uint32_t index : card.op->attributes | std::views::take(kMostListed)) {
    const wire::AttributeT &attribute = *card.snapshot->attributes[index];
    lines << printable(attribute.name + " = " + attribute.text);
  }
  return joined(lines);
}

Pick pickCard(const Card &card, QPointF point, bool detailed) {
  uint64_t id = card.op->id;
  for (size_t i = 0; detailed && i < card.rows.size(); ++i) {
    const Row &row = card.rows[i];
    if (!card.rowBox(i).contains(point))
      continue;
    if (row.graph)
      return {.op = id, .graph = row.graph, .tip = "Open " + row.name};
    if (row.target)
      return {.op = row.target, .isFar = true, .tip = "Go to " + row.name};
    if (row.operand >= 0)
      return {
          .op = id,
          .tensor = wire::Port(id, row.operand, false),
          .tip = describeValue(*card.snapshot, card.op->operands[row.operand])};
  }
  return {.op = id, .tip = describeCard(card)};
}

Pick pickWire(const Wire &wire, const Card &from) {
  if (wire.jump)
    return {.op = from.id, .tip = printable(wire.jump->label)};
  wire::Port port = wire.port();
  return {.op = port.op(),
          .tensor = port,
          .tip = describeValue(*wire.snapshot, wire.value)};
}

/// A piece that edges share belongs to the one that goes farthest.
Pick pickLine(const Scene &scene, const Line &line) {
  const layout::Edge &ends = scene.edges[line.edge];
  int edge = line.edge;
  if (line.isShared)
    for (int other : scene.outgoing[ends.from])
      if (scene.edges[other].port == ends.port &&
          scene.forks[other] < INFINITY &&
          scene.forks[other] > scene.forks[edge])
        edge = other;
  Pick pick = pickWire(scene.wires[edge], scene.cards[ends.from]);
  const Card &reader = scene.cards[scene.edges[edge].to];
  pick.farEnd = reader.op->id;
  pick.tip +=
      (pick.tip.isEmpty() ? "" : "\n") +
      joined({"from " + scene.cards[ends.from].name() + " to " + reader.name(),
              "Double-click or press J for the other end"});
  return pick;
}

Pick pickTag(const Scene &scene, const Tag &tag) {
  auto farEnd = [&](int edge) -> const Card & {
    return scene
        .cards[tag.incoming ? scene.edges[edge].from : scene.edges[edge].to];
  };
  QStringList lines;
  for (int edge : tag.edges | std::views::take(kMostListed))
    lines << (tag.incoming ? "from " : "to ") + farEnd(edge).title + " " +
                 farEnd(edge).label;
  if (tag.edges.size() > kMostListed)
    lines << QString("and %1 more").arg(tag.edges.size() - kMostListed);
  return {
      .op = farEnd(tag.edges[0]).op->id, .isFar = true, .tip = joined(lines)};
}

} // namespace

Pick pickAt(const Scene &scene, const Camera &camera, QPointF pixel) {
  QPointF point = camera.toScene(pixel);
  double zoom = camera.zoom;
  QRectF spot(point, QSizeF(0, 0)), near = grown(spot, kReachPixels / zoom);
  bool detailed = zoom >= kDetailZoom;
  if (auto cards = scene.cardIndex.within(zoom < kTitleZoom ? near : spot);
      !cards.empty())
    return pickCard(scene.cards[cards[0]], point, detailed);
  if (auto tags = scene.tags.index.within(spot); !tags.empty())
    return pickTag(scene, scene.tags.items[tags[0]]);
  if (auto labels = scene.labels.index.within(spot);
      detailed && !labels.empty()) {
    const Label &label = scene.labels.items[labels[0]];
    return pickWire(label.wire, scene.cards[label.card]);
  }
  QPainterPathStroker stroker;
  stroker.setWidth(near.width());
  for (int index : scene.lines.index.within(near)) {
    const Line &line = scene.lines.items[index];
    if (stroker.createStroke(line.path()).contains(point))
      return pickLine(scene, line);
  }
  for (const Enclosure &group : scene.enclosures)
    if (group.region && regionTitleBox(group).contains(point))
      return {
          .op = group.key, .graph = group.region, .tip = "Open " + group.title};
    else if (!group.isBox() && group.titleBox(camera.area()).contains(point))
      return {.op = scene.cards[group.first].op->id,
              .tip = group.title + "\nClick to collapse",
              .enclosure = group.key};
  return {};
}

} // namespace irscope::graph
