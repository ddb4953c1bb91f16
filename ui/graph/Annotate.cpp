#include "ui/graph/Annotate.h"

#include "ui/graph/Look.h"

namespace irscope::graph {
namespace {

constexpr double kWashMargin = 13, kCalloutWidth = 190, kBulge = 36;
constexpr size_t kMostArrows = 6;
/// Changes farther than this from a rewrite's subject are not in its focus.
constexpr double kFocusReach = 420;

/// The cards that changed; for an op that is gone, also where it went.
void findChanges(Scene &scene) {
  const Frame &frame = *scene.frame;
  auto add = [&](const wire::OpT &op) {
    const Card *card = scene.find(op.id);
    if (card)
      scene.changes.push_back(card->box);
    return card != nullptr;
  };
  for (size_t op = 0; op < frame.diff.change.size(); ++op)
    if (frame.diff.change[op] != Change::None)
      add(*frame.after->ops[op]);
  for (size_t op = 0; op < frame.diff.after.size(); ++op)
    if (frame.diff.after[op] < 0 && !add(*frame.before->ops[op]) &&
        frame.diff.absorbedBy[op] >= 0)
      add(*frame.after->ops[frame.diff.absorbedBy[op]]);
  std::ranges::sort(scene.changes, {}, &QRectF::top);
  // A group's changes all have its box.
  scene.changes.erase(std::unique(scene.changes.begin(), scene.changes.end()),
                      scene.changes.end());
}

/// One wash behind each marked card, and one across each pair of them that an
/// edge joins, unless another card lies between.
void addWashes(Scene &scene) {
  // An open box has its ring, and a wash would hide what changed inside it.
  auto isMarked = [&](int i) {
    return scene.cards[i].change != Change::None &&
           scene.cards[i].body != Card::Open;
  };
  auto add = [&](const QRectF &box) {
    QRectF wash =
        box.adjusted(-kWashMargin, -kWashMargin, kWashMargin, kLabelHeight + 4);
    scene.washes.add(wash, wash);
  };
  size_t unmarked =
      std::ranges::count(scene.cards, Change::None, &Card::change);
  if (!showsOneRewrite(*scene.frame) && unmarked < scene.cards.size() / 2)
    return;
  for (const Card &card : scene.cards)
    if (isMarked(scene.indexOf(card)))
      add(card.box);
  for (const layout::Edge &edge : scene.edges) {
    if (!isMarked(edge.from) || !isMarked(edge.to))
      continue;
    const QRectF &from = scene.cards[edge.from].box,
                 &to = scene.cards[edge.to].box;
    QRectF both = from | to;
    if (both.height() < kFocusReach &&
        both.width() < from.width() + to.width() &&
        std::ranges::all_of(scene.cardIndex.within(both), isMarked))
      add(both);
  }
}

bool crossesCard(const Scene &scene, const QPainterPath &path) {
  int steps = int(path.length() / 8) + 2;
  for (int i = 1; i < steps; ++i)
    if (!scene.cardIndex
             .within({path.pointAtPercent(double(i) / steps), QSizeF(0, 0)})
             .empty())
      return true;
  return false;
}

/// Round the left (-1) or right (+1) of both cards, or straight across when
/// they stand side by side.
QPainterPath arrowBetween(const Card &ghost, const Card &absorber, int side,
                          double bulge) {
  auto edgeOf = [](const QRectF &box, int side) {
    return box.center().x() + side * box.width() / 2;
  };
  int fromSide = side, toSide = side;
  if (absorber.box.right() < ghost.box.left())
    fromSide = -1, toSide = +1;
  else if (ghost.box.right() < absorber.box.left())
    fromSide = +1, toSide = -1;
  QPointF from(edgeOf(ghost.box, fromSide), ghost.box.center().y());
  QPointF to(edgeOf(absorber.box, toSide) + 4 * toSide,
             absorber.activationIsNew && !absorber.activation.isEmpty()
                 ? absorber.footerBox().center().y()
                 : absorber.box.center().y());
  double outer =
      side * (std::max(side * from.x(), side * to.x()) + bulge * 4 / 3);
  double turn = fromSide == toSide ? outer : (from.x() + to.x()) / 2;
  QPainterPath path(from);
  path.cubicTo({turn, from.y()}, {turn, to.y()}, to);
  return path;
}

/// Not when it would be long, or squeezed upright between two columns.
bool hasRoomForArrow(const QRectF &a, const QRectF &b) {
  double across = std::max(a.left() - b.right(), b.left() - a.right());
  double down = std::abs(a.center().y() - b.center().y());
  return across < kFocusReach &&
         down < (across > 0 ? 2 * across : 2 * kFocusReach);
}

std::vector<QPainterPath> arrowsOn(const Scene &scene, int side) {
  const Frame &frame = *scene.frame;
  std::vector<QPainterPath> arrows;
  size_t tried = 0;
  for (size_t op = 0; op < frame.diff.after.size(); ++op) {
    if (frame.diff.after[op] >= 0 || frame.diff.absorbedBy[op] < 0)
      continue;
    const Card *ghost = scene.find(frame.before->ops[op]->id);
    const Card *absorber =
        scene.find(frame.after->ops[frame.diff.absorbedBy[op]]->id);
    if (!ghost || !absorber || ghost == absorber ||
        !hasRoomForArrow(ghost->box, absorber->box))
      continue;
    if (++tried > kMostArrows)
      break;
    for (double bulge : {kBulge, kBulge / 2})
      if (auto arrow = arrowBetween(*ghost, *absorber, side, bulge);
          !crossesCard(scene, arrow)) {
        arrows.push_back(arrow);
        break;
      }
  }
  return arrows;
}

/// Puts the text at the cheapest place on one side of `anchor`, and gives the
/// cost: its distance, and the edges that it would hide. It never hides a card.
double placeText(const Scene &scene, Callout &callout, const QRectF &anchor,
                 int side) {
  double best = INFINITY;
  QRectF box = callout.box;
  for (int out = 0; out < best; out += 16)
    for (double down : {0, 20, -20, 40, -40, 60, -60, 90, -90}) {
      box.moveCenter(
          {anchor.center().x() +
               side * ((anchor.width() + box.width()) / 2 + 12 + out),
           anchor.center().y() + down});
      QRectF room = grown(box, 8);
      if (!scene.cardIndex.within(room).empty())
        continue;
      size_t hidden = scene.lines.index.within(room).size() +
                      2 * scene.labels.index.within(room).size() +
                      2 * scene.tags.index.within(room).size();
      if (double cost = out + std::abs(down) + 240 * hidden; cost < best) {
        best = cost;
        callout.box = box;
      }
    }
  callout.alignment = side < 0 ? Qt::AlignRight : Qt::AlignLeft;
  return best;
}

void addCallout(Scene &scene, const RewriteNote &note, const QRectF &subject) {
  Callout text{.title = note.name,
               .lines = wrapped(note.detail, kCalloutWidth)};
  double width = textWidth(Face::Title, text.title);
  for (const QString &line : text.lines)
    width = std::max(width, textWidth(Face::Body, line));
  text.box.setSize({width, (text.lines.size() + 1) * kCalloutLineHeight});

  double best = INFINITY;
  for (int side : {-1, +1}) {
    Callout callout = text;
    callout.arrows = arrowsOn(scene, side);
    QRectF anchor;
    for (const QPainterPath &arrow : callout.arrows)
      anchor |= arrow.boundingRect();
    if (anchor.isNull())
      anchor = grown(subject, kWashMargin);
    double cost =
        placeText(scene, callout, anchor, side) - 200.0 * callout.arrows.size();
    if (cost < best) {
      best = cost;
      scene.callout = callout;
    }
  }
  for (const QPainterPath &arrow : scene.callout.arrows)
    scene.focus |= arrow.boundingRect();
  if (!note.name.isEmpty())
    scene.focus |= scene.callout.box;
  scene.bounds |= scene.focus;
}

} // namespace

void annotate(Scene &scene, const RewriteNote &note) {
  if (scene.frame->step == scene.frame->beforeStep)
    return;
  findChanges(scene);
  if (scene.side != Side::Plain)
    addWashes(scene);
  const Card *subject = scene.find(note.subject);
  if (!showsOneRewrite(*scene.frame) || (!subject && scene.changes.empty()))
    return;

  scene.subject = note.subject;
  QRectF centre = subject ? subject->box : scene.changes.front();
  scene.focus = centre;
  for (const QRectF &change : scene.changes)
    if (grown(centre, kFocusReach).contains(change))
      scene.focus |= change;
  if (scene.side == Side::Overlay)
    addCallout(scene, note, centre);
}

} // namespace irscope::graph
