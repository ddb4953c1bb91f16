#include "ui/graph/Minimap.h"

#include "ui/graph/Canvas.h"
#include "ui/graph/PaintOverview.h"
#include "ui/graph/Pencil.h"
#include "ui/style/Theme.h"

#include <QMouseEvent>

namespace irscope::graph {
namespace {

constexpr int kBorder = 8, kNarrowest = 48, kWidest = 88, kLeastCanvas = 400;
constexpr double kLargestScale = 0.14, kSmallestScale = 0.035;

} // namespace

Minimap::Minimap(Canvas &canvas) : QWidget(&canvas), m_canvas(canvas) {
  setObjectName("minimap");
  setAccessibleName("Map of the graph");
  setCursor(Qt::ArrowCursor);
}

int Minimap::place(bool isWanted) {
  const ScenePtr &scene = m_canvas.scene();
  QSize room = m_canvas.size();
  bool useful = isWanted && scene && scene->side != Side::Before &&
                room.width() >= kLeastCanvas &&
                (scene->bounds.width() > room.width() ||
                 scene->bounds.height() > room.height());
  setVisible(useful);
  int width = std::clamp(room.width() / 12, kNarrowest, kWidest);
  setGeometry(room.width() - width, 0, width, room.height());
  return useful ? width : 0;
}

QRectF Minimap::inner() const {
  QRectF box = grown(rect(), -kBorder);
  box.setHeight(std::min(box.height(),
                         m_canvas.scene()->bounds.height() * kLargestScale));
  return box;
}

QTransform Minimap::fromScene() const {
  const QRectF &bounds = m_canvas.scene()->bounds;
  QRectF box = inner();
  double scaleX = std::min(box.width() / bounds.width(), kLargestScale);
  double scaleY = std::max(box.height() / bounds.height(), kSmallestScale);
  double progress = std::clamp(
      (m_canvas.camera().area().center().y() - bounds.top()) / bounds.height(),
      0.0, 1.0);
  double scroll = progress * (bounds.height() * scaleY - box.height());
  return {scaleX,
          0,
          0,
          scaleY,
          box.center().x() - bounds.center().x() * scaleX,
          box.top() - bounds.top() * scaleY - std::round(scroll)};
}

void Minimap::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  Pencil pencil{painter};
  painter.fillRect(rect(), theme().panel);
  painter.fillRect(0, 0, 1, height(), theme().border);

  QTransform transform = fromScene();
  QRectF limit = grown(rect(), -3.5);
  QRectF view = transform.mapRect(m_canvas.camera().area()) & limit;
  pencil.fill(view, 3, theme().canvas);
  painter.setClipRect(limit);
  painter.setTransform(transform);
  paintOverview(painter, *m_canvas.scene(),
                transform.inverted().mapRect(limit));
  painter.resetTransform();
  painter.setClipping(false);
  pencil.outline(view, 3, QPen(theme().accent, 1.4));
  if (const Card *card = m_canvas.scene()->find(m_canvas.emphasis().op))
    pencil.outline(grown(transform.mapRect(card->box), 2), 2,
                   QPen(theme().text, 1.4));
}

void Minimap::mousePressEvent(QMouseEvent *event) { mouseMoveEvent(event); }

void Minimap::mouseMoveEvent(QMouseEvent *event) {
  if (!m_canvas.scene())
    return;
  const QRectF &bounds = m_canvas.scene()->bounds;
  double progress = (event->position().y() - inner().top()) / inner().height();
  double x = fromScene().inverted().map(event->position()).x();
  Camera camera = m_canvas.camera();
  if (bounds.width() < camera.area().width())
    x = bounds.center().x();
  camera.centreOn({x, bounds.top() + progress * bounds.height()});
  camera.confine(bounds);
  m_canvas.setCamera(camera);
}

} // namespace irscope::graph
