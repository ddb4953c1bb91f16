#include "ui/graph/PaintScene.h"

#include "ui/graph/Annotate.h"
#include "ui/graph/PaintBox.h"
#include "ui/graph/PaintCard.h"
#include "ui/graph/PaintOverview.h"
#include "ui/style/Marks.h"
#include "ui/style/Mix.h"
#include "ui/style/Theme.h"

#include <unordered_set>

namespace irscope::graph {
namespace {

/// Marks, rings and arrowheads reach this far beyond their indexed boxes.
constexpr double kOverhang = 16;
/// Cards this far out of sight may be moving through it.
constexpr double kMotionOverhang = 300;

QColor washColor() { return mixed(theme().changedWash, theme().canvas, 0.25); }

QColor enclosureColor() { return mixed(theme().canvas, theme().group, 0.35); }

const Spots kNoSpots;

/// Edges that are drawn again, in a colour of their own.
struct Lighting {
  std::unordered_set<int> edges;
  /// By card and port: how far down its shared pieces are lit.
  std::map<std::pair<int, int>, double> until;

  void add(const Scene &scene, int edge) {
    edges.insert(edge);
    if (double fork = scene.forks[edge]; fork < INFINITY) {
      double &reach = until[{scene.edges[edge].from, scene.edges[edge].port}];
      reach = std::max(reach, fork);
    }
  }
};

class ScenePainter {
public:
  ScenePainter(QPainter &painter, const Scene &scene, const QRectF &area,
               double zoom, const Emphasis &emphasis, const Motion *motion)
      : m_painter(painter), m_pencil{painter}, m_scene(scene),
        m_area(grown(area, motion ? kMotionOverhang : kOverhang)),
        m_sight(emphasis.sight.isNull() ? area : emphasis.sight), m_zoom(zoom),
        m_motion(motion), m_selected(scene.find(emphasis.op)),
        m_detailed(zoom >= kDetailZoom), m_tensor(emphasis.tensor),
        m_spots(emphasis.spots ? *emphasis.spots : kNoSpots) {
    for (int edge : m_spots.edges)
      m_spotted.add(scene, edge);
    if (!m_selected)
      return;
    int card = scene.indexOf(*m_selected);
    // A tensor may also be named by an op that reads it.
    for (int edge : scene.incoming[card])
      if (!emphasis.tensor)
        light(edge);
      else if (wire::Port(m_selected->id, scene.edges[edge].slot, false) ==
               *emphasis.tensor)
        m_tensor = scene.wires[edge].port();
    if (const Card *producer =
            m_tensor ? scene.find(m_tensor->op()) : m_selected)
      for (int edge : scene.outgoing[scene.indexOf(*producer)])
        if (!m_tensor || scene.wires[edge].port() == *m_tensor)
          light(edge);
  }

  void paint() {
    m_painter.setOpacity(progress());
    std::vector<const Enclosure *> boxes;
    for (const Enclosure &each : m_scene.enclosures | std::views::reverse)
      if (each.box.intersects(m_area))
        (each.isBox() ? boxes : m_groups).push_back(&each);
    for (const Enclosure *group : m_groups)
      paintEnclosure(*group);
    for (const Enclosure *group : m_groups)
      paintTitle(*group);
    for (const Enclosure *box : boxes)
      paintBox(m_pencil, m_scene, *box);
    for (int wash : m_scene.washes.index.within(m_area))
      m_pencil.fill(m_scene.washes.items[wash], 12, washColor());
    m_painter.setOpacity(1);
    std::vector<int> cards = m_scene.cardIndex.within(m_area);
    for (int card : cards)
      withCard(card, [&] { paintRingOf(card); });
    std::vector<int> lines = m_scene.lines.index.within(m_area);
    for (int line : lines)
      paintLine(m_scene.lines.items[line]);
    for (int line : lines) {
      paintLit(m_scene.lines.items[line], m_lit, theme().accent);
      paintLit(m_scene.lines.items[line], m_spotted, theme().spot);
    }
    for (const Enclosure *box : boxes)
      paintBoxTitle(m_pencil, *box);
    if (m_detailed)
      for (int index : m_scene.labels.index.within(m_area)) {
        const Label &label = m_scene.labels.items[index];
        withCard(label.card, [&] { paintLabel(label); });
      }
    for (int card : cards)
      withCard(card, [&] {
        paintCardAndBadge(m_scene.cards[card]);
        if (m_detailed)
          paintSpottedRows(card);
      });
    if (m_motion)
      for (const Motion::Leaver &leaver : m_motion->leavers())
        displaced(leaver.offset, 1 - progress() * progress(),
                  [&] { paintCardAndBadge(*leaver.card); });
    m_painter.setOpacity(progress());
    for (int tag : m_scene.tags.index.within(m_area))
      paintTag(m_scene.tags.items[tag]);
    paintCallout(m_scene.callout);
    if (m_spots.cause >= 0 && !m_spots.tag.isEmpty() && m_detailed)
      paintCauseTag(m_scene.cards[m_spots.cause]);
    m_painter.setOpacity(1);
  }

private:
  double progress() const { return m_motion ? m_motion->progress : 1; }

  QPointF offsetOf(int card) const {
    return m_motion ? m_motion->offsetOf(m_scene.cards[card]) : QPointF();
  }

  void displaced(QPointF offset, double opacity, auto paint) {
    m_painter.save();
    m_painter.translate(offset);
    m_painter.setOpacity(opacity);
    paint();
    m_painter.restore();
  }

  void withCard(int card, auto paint) {
    if (m_motion)
      displaced(offsetOf(card), m_motion->opacityOf(m_scene.cards[card]),
                paint);
    else
      paint();
  }

  void light(int edge) {
    const layout::Edge &ends = m_scene.edges[edge];
    m_lit.add(m_scene, edge);
    m_litCards.insert({ends.from, ends.to});
  }

  /// Of the pieces that edges share, only what leads to a lit one.
  void paintLit(Line line, const Lighting &lit, const QColor &color) {
    if (!line.isShared) {
      if (lit.edges.contains(line.edge))
        paintLine(line, color);
      return;
    }
    const layout::Edge &ends = m_scene.edges[line.edge];
    auto until = lit.until.find({ends.from, ends.port});
    if (until == lit.until.end() || line.from.y() >= until->second)
      return;
    line.to.ry() = std::min(line.to.y(), until->second);
    paintLine(line, color);
  }

  /// Cards of other groups that lie within it are cut out of it.
  void paintEnclosure(const Enclosure &group) {
    const Theme &t = theme();
    QColor border = tintOf({Shade::Group}).solid;
    m_pencil.fill(group.box, 9, enclosureColor());
    m_pencil.outline(group.box, 9, border);
    for (int card : m_scene.cardIndex.within(group.box & m_area))
      if (card < group.first || card >= group.end) {
        QRectF hole = grown(m_scene.cards[card].box, 6) & group.box;
        m_pencil.fill(hole, 9, t.canvas);
        m_pencil.outline(hole, 9, border);
      }
  }
  void paintTitle(const Enclosure &group) {
    const Theme &t = theme();
    QRectF title = group.titleBox(m_sight);
    m_pencil.chevron({title.left() + 6, title.center().y()}, {0, 1},
                     t.mutedText);
    m_pencil.write(title.adjusted(15, 0, 0, 0), group.title, Face::Strong,
                   t.mutedText);
  }

  void paintLine(Line line, const QColor &light = {}) {
    bool lit = light.isValid();
    const layout::Edge &ends = m_scene.edges[line.edge];
    line.from += offsetOf(ends.from);
    line.to += offsetOf(line.arrives ? ends.to : ends.from);
    bool isJump = m_scene.wires[line.edge].jump;
    QColor color = lit            ? light
                   : line.isGhost ? theme().removed
                   : isJump       ? theme().text
                                  : edgeColor(line.quantized);
    double width = std::max(lit || isJump    ? 2.4
                            : line.quantized ? 2
                                             : 1.4,
                            0.9 / m_zoom);
    QPointF tip = line.to;
    if (line.arrives)
      line.to.ry() -= 6;
    if (line.isGhost) {
      m_painter.strokePath(line.path(), dashed(color, width));
    } else if (line.from.x() == line.to.x()) {
      QRectF box(line.from.x() - width / 2, line.from.y(), width,
                 line.to.y() - line.from.y());
      m_painter.fillRect(box.normalized() & m_area, color);
    } else {
      // A hairline is drawn many times faster than a stroke.
      m_painter.strokePath(line.path(),
                           QPen(color, m_detailed || lit || isJump ? width : 0,
                                Qt::SolidLine, Qt::FlatCap));
    }
    if (line.arrives)
      m_pencil.arrowhead(tip, {0, 1}, color);
    if (line.number >= 0 && m_detailed)
      m_pencil.write({tip.x() + 5, tip.y() - 12, 19, 10},
                     QString::number(line.number), Face::Tiny,
                     theme().mutedText);
  }

  void paintLabel(const Label &label) {
    const Theme &t = theme();
    const TensorLabel &text = label.text;
    if (label.wire.jump) {
      m_pencil.fill(label.box, 7, t.text);
      m_pencil.write(label.box, text.element, Face::Small, t.canvas,
                     Qt::AlignHCenter);
      return;
    }
    bool lit = m_tensor == label.wire.port();
    bool spotted =
        !lit && m_spots.tensors.contains(
                    {label.wire.port().op(), label.wire.port().index()});
    if (lit || spotted || text.quantized) {
      m_pencil.fill(label.box, 4,
                    lit       ? t.accentWash
                    : spotted ? t.spotWash
                              : t.quantizedWash);
    } else {
      bool isEnclosed =
          std::ranges::any_of(m_groups, [&](const Enclosure *group) {
            return group->box.contains(label.box);
          });
      int depth = m_scene.cards[label.card].depth;
      m_painter.fillRect(label.box, depth        ? boxColor(depth)
                                    : isEnclosed ? enclosureColor()
                                                 : t.canvas);
      for (int wash : m_scene.washes.index.within(label.box))
        m_painter.fillRect(label.box & m_scene.washes.items[wash], washColor());
    }
    QColor strong = lit              ? t.accent
                    : spotted        ? t.spot
                    : text.quantized ? t.quantized
                                     : t.mutedText;
    QColor faint = lit || spotted || text.quantized || text.shape.isEmpty()
                       ? strong
                       : t.faintText;
    QRectF box = label.box.adjusted(4, 0, 0, 0);
    auto put = [&](const QString &part, const QColor &color, double gap) {
      box.setLeft(box.left() + gap +
                  m_pencil.write(box, part, Face::Small, color));
    };
    put(text.element, faint, 4);
    put(text.shape, strong, 4);
    put(text.range, text.quantized ? edgeColor(true) : faint, 0);
  }

  void paintTag(const Tag &tag) {
    bool lit = std::ranges::any_of(
        tag.edges, [&](int edge) { return m_lit.edges.contains(edge); });
    m_pencil.fill(tag.box, 8, lit ? theme().accentWash : theme().panel);
    m_pencil.outline(tag.box, 8, lit ? theme().accent : theme().outline);
    if (m_detailed)
      m_pencil.write(tag.box, tag.text, Face::Small, theme().mutedText,
                     Qt::AlignHCenter);
  }

  /// A rewrite's subject keeps its colour when it is selected.
  void paintRingOf(int index) {
    const Card &card = m_scene.cards[index];
    bool selected = &card == m_selected;
    bool marked = card.change != Change::None && !card.isGhost;
    if (m_spots.cards.contains(index))
      paintRing(m_pencil, card,
                index == m_spots.cause
                    ? theme().spot
                    : mixed(theme().spot, theme().canvas, 0.5),
                std::max(selected || marked ? 6.0 : 3.5, 3 / m_zoom));
    else if (!selected && m_litCards.contains(index))
      paintRing(m_pencil, card, mixed(theme().accent, theme().canvas, 0.6),
                std::max(4.0, 2.5 / m_zoom));
    if (!selected && !marked)
      return;
    bool keepsColor = marked && (!selected || card.id == m_scene.subject);
    paintRing(m_pencil, card,
              keepsColor ? colorOf(card.change) : theme().accent,
              selected ? std::max(3.0, 2 / m_zoom) : 2);
  }

  void paintCardAndBadge(const Card &card) {
    bool hasRow =
        m_tensor && m_tensor->op() == card.id && !m_tensor->isResult();
    if (m_detailed)
      paintCard(m_pencil, card, hasRow ? int(m_tensor->index()) : -1,
                m_sight.left());
    else
      paintCardTitle(m_pencil, card, m_zoom);
    if (card.change != Change::None)
      paintBadge(m_pencil, card);
  }

  void paintSpottedRows(int index) {
    const Card &card = m_scene.cards[index];
    for (size_t row = 0; row < card.rows.size(); ++row)
      if (m_spots.rows.contains({index, card.rows[row].operand}))
        m_pencil.outline(card.rowBox(row).adjusted(4, 0.5, -4, -0.5), 3,
                         QPen(theme().spot, 1.5));
  }

  /// On the card's upper edge, where it covers no neighbour.
  void paintCauseTag(const Card &card) {
    QRectF box(card.box.topLeft() + QPointF(-4, -17),
               QSizeF(textWidth(Face::Strong, m_spots.tag) + 14, 18));
    box.moveRight(std::min(box.right(), card.box.center().x() - 8));
    m_pencil.fill(box, 5, theme().spot);
    m_pencil.write(box, m_spots.tag, Face::Strong, theme().canvas,
                   Qt::AlignHCenter);
  }

  void paintCallout(const Callout &callout) {
    const Theme &t = theme();
    for (const QPainterPath &arrow : callout.arrows) {
      QPointF tip = arrow.currentPosition();
      QPointF control = arrow.elementAt(2);
      m_painter.strokePath(arrow,
                           QPen(t.changed, 1.6, Qt::SolidLine, Qt::FlatCap));
      QPointF direction(tip.x() > control.x() ? 1 : -1, 0);
      m_pencil.arrowhead(tip + direction, direction, t.changed);
    }
    if (callout.title.isEmpty() || !m_detailed)
      return;
    m_pencil.fill(grown(callout.box, 3), 4, t.canvas);
    QRectF box = callout.box;
    box.setHeight(kCalloutLineHeight);
    m_pencil.write(box, callout.title, Face::Title, t.changed,
                   callout.alignment);
    for (const QString &line : callout.lines) {
      box.translate(0, kCalloutLineHeight);
      m_pencil.write(box, line, Face::Body, t.mutedText, callout.alignment);
    }
  }

  QPainter &m_painter;
  Pencil m_pencil;
  const Scene &m_scene;
  QRectF m_area, m_sight;
  double m_zoom;
  const Motion *m_motion;
  const Card *m_selected;
  bool m_detailed;
  std::optional<wire::Port> m_tensor;
  /// The selection's edges, and the cards at their ends.
  Lighting m_lit;
  std::unordered_set<int> m_litCards;
  /// The open groups in sight.
  std::vector<const Enclosure *> m_groups;
  const Spots &m_spots;
  Lighting m_spotted;
};

} // namespace

void paintScene(QPainter &painter, const Scene &scene, const QRectF &area,
                double zoom, const Emphasis &emphasis, const Motion *motion) {
  painter.setRenderHint(QPainter::Antialiasing);
  if (zoom >= kTitleZoom) {
    ScenePainter(painter, scene, area, zoom, emphasis, motion).paint();
    return;
  }
  paintOverview(painter, scene, area);
  if (emphasis.spots)
    for (int card : emphasis.spots->cards)
      paintRing({painter}, scene.cards[card], theme().spot, 2 / zoom);
  if (const Card *card = scene.find(emphasis.op))
    paintRing({painter}, *card, theme().accent, 3 / zoom);
}

} // namespace irscope::graph
