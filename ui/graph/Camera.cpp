#include "ui/graph/Camera.h"

#include "ui/graph/Look.h"

namespace irscope::graph {
namespace {

/// In pixels, between the canvas's edge and what it is to show.
constexpr double kMargin = 28;
constexpr double kReadableZoom = 0.75, kLeastFocusZoom = 0.6;

/// Moves the range [start, start + length] as little as makes it hold
/// [low, high], or lie within that if it is too short.
double covering(double start, double length, double low, double high) {
  auto [least, most] = std::minmax({low, high - length});
  return std::clamp(start, least, most);
}

} // namespace

QRectF Camera::area() const { return {toScene({0, 0}), size / zoom}; }

QTransform Camera::transform() const {
  // Whole pixels keep lines and text sharp.
  return {zoom,
          0,
          0,
          zoom,
          std::round(size.width() / 2 - top.x() * zoom),
          std::round(-top.y() * zoom)};
}

QPointF Camera::toScene(QPointF pixel) const {
  return top + (pixel - QPointF(size.width() / 2, 0)) / zoom;
}

void Camera::zoomAt(QPointF pixel, double newZoom) {
  QPointF fixed = toScene(pixel);
  zoom = newZoom;
  top += fixed - toScene(pixel);
}

void Camera::centreOn(QPointF point) { top += point - area().center(); }

double Camera::zoomToFit(const QRectF &bounds) const {
  auto fit = [](double room, double need) {
    return std::max(room - 2 * kMargin, 1.0) / std::max(need, 1.0);
  };
  return std::min({fit(size.width(), bounds.width()),
                   fit(size.height(), bounds.height()), 1.0});
}

void Camera::confine(const QRectF &bounds) {
  QSizeF view = size / zoom;
  double slack = view.width() * 0.3;
  top.rx() = std::clamp(top.x(), bounds.left() - slack, bounds.right() + slack);
  top.ry() = std::clamp(top.y(), bounds.top() - view.height() * 0.8,
                        bounds.bottom() - view.height() * 0.2);
}

void Camera::fill(const QRectF &bounds) {
  top.ry() = covering(top.y(), area().height(), bounds.top() - kMargin / zoom,
                      bounds.bottom() + kMargin / zoom);
}

void Camera::reveal(const QRectF &box, const QRectF &bounds) {
  double margin = kMargin / zoom;
  QRectF view = area();
  double side =
      std::clamp((view.width() - box.width()) / 2 - 1, 0.0, margin - 1);
  QRectF wanted = box.adjusted(-side, 1 - margin, side, margin - 1);
  if (view.contains(wanted))
    return;
  if (wanted.top() < view.top() || wanted.bottom() > view.bottom()) {
    top.ry() = box.center().y() - view.height() / 2;
    fill(bounds);
  }
  double left =
      view.intersects({wanted.left(), view.top(), wanted.width(), 1})
          ? covering(view.left(), view.width(), wanted.left(), wanted.right())
          : box.center().x() - view.width() / 2;
  top.rx() = left + view.width() / 2;
}

bool Camera::takeIn(const QRectF &box, const QRectF &bounds) {
  double fit = std::min((size.width() - 2 * kMargin) / box.width(),
                        (size.height() - 2 * kMargin) / box.height());
  if (fit < zoom) {
    // Whoever has zoomed in wants to stay there.
    if (fit < kLeastFocusZoom || zoom > 1)
      return false;
    zoomAt(transform().map(box.center()), fit);
  }
  reveal(box, bounds);
  return true;
}

void Camera::centreColumn(const Scene &scene) {
  if (std::vector<int> cards = scene.cardIndex.within(area()); !cards.empty())
    top.rx() =
        scene
            .cards[std::ranges::min(cards, {},
                                    [&](int card) {
                                      return std::abs(
                                          scene.cards[card].box.center().x() -
                                          top.x());
                                    })]
            .box.center()
            .x();
}

void Camera::start(const Scene &scene) {
  zoom = zoomToFit(scene.bounds);
  if (zoom >= kReadableZoom || scene.cards.empty()) {
    centreOn(scene.bounds.center());
    return;
  }
  const Card &first =
      *std::ranges::min_element(scene.cards, {}, [](const Card &c) {
        return std::tuple(c.family != wire::Family::Input || c.holder != 0,
                          c.box.top(), std::abs(c.box.center().x()));
      });
  QRectF shown = first.box;
  double reach = size.width() * 0.7;
  for (int card :
       scene.cardIndex.within({first.box.center().x() - reach, first.box.top(),
                               2 * reach, size.height()}))
    shown |= scene.cards[card].box;
  zoom = std::max(std::floor(zoomToFit({0, 0, shown.width(), 0}) * 20) / 20,
                  kReadableZoom);
  top = {shown.center().x(), first.box.top() - kMargin / zoom};
  // The trunk is what goes on below, so it has the middle if there is room.
  double width = (size.width() - 2 * kMargin) / zoom;
  if (scene.bounds.width() <= width)
    shown = scene.bounds;
  if (shown.width() <= width)
    top.rx() =
        covering(-width / 2, width, shown.left(), shown.right()) + width / 2;
  reveal(first.box, scene.bounds);
}

bool Camera::carryOver(const Scene &from, const Scene &to, uint64_t preferred) {
  QRectF view = area();
  const Card *favourite = from.find(preferred);
  std::optional<std::pair<double, QPointF>> best;
  for (const Card &card : from.cards) {
    double cost = std::abs(card.box.top() - view.top()) +
                  std::abs(card.box.center().x() - top.x()) / 2;
    if (!view.intersects(card.box))
      cost += view.height() + view.width();
    else if (&card == favourite)
      cost = -1;
    if (best && cost >= best->first)
      continue;
    if (const Card *now = to.find(&card == favourite ? preferred : card.op->id))
      best = {cost,
              {now->box.center().x() - card.box.center().x(),
               now->box.top() - card.box.top()}};
  }
  if (best)
    top += best->second;
  return best.has_value();
}

void Camera::revealChange(const Scene &scene) {
  if (!scene.focus.isNull()) {
    if (!takeIn(scene.focus, scene.bounds))
      reveal(scene.focus, scene.bounds);
    if (const Card *subject = scene.find(scene.subject))
      reveal(subject->box, scene.bounds);
    return;
  }
  QRectF view = area();
  auto distance = [&](const QRectF &box) {
    return view.contains(box.center())
               ? 0
               : (box.center() - view.center()).manhattanLength();
  };
  if (!scene.changes.empty())
    if (QRectF nearest = std::ranges::min(scene.changes, {}, distance);
        distance(nearest) > 0)
      reveal(nearest, scene.bounds);
}

} // namespace irscope::graph
