#include "ui/graph/Canvas.h"

#include "ui/graph/Minimap.h"
#include "ui/style/TextLine.h"

#include <QApplication>
#include <QBackingStore>
#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>

namespace irscope::graph {
namespace {

constexpr double kLargestZoom = 4, kSmallestZoom = 0.1;
/// For one notch of a wheel, which Qt reports as 120.
constexpr double kNotchZoom = 1.2, kNotchPixels = 96;
constexpr int kMotionMilliseconds = 260;

} // namespace

Canvas::Canvas(QWidget *parent)
    : QWidget(parent), m_minimap(new Minimap(*this)) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 160);
  m_camera.size = size();
  m_minimap->hide();
  m_clock.setStartValue(0.0);
  m_clock.setEndValue(1.0);
  m_clock.setDuration(kMotionMilliseconds);
  m_clock.setEasingCurve(QEasingCurve::InOutQuad);
  connect(&m_clock, &QVariantAnimation::finished, this, &Canvas::endMotion);
  connect(&m_clock, &QVariantAnimation::valueChanged, this,
          [this](const QVariant &progress) {
            if (m_motion)
              m_motion->progress = progress.toDouble();
            update();
          });
}

void Canvas::play(Motion motion) {
  m_motion = std::move(motion);
  m_clock.start();
}

void Canvas::endMotion() {
  m_clock.stop();
  m_motion.reset();
  update();
}

void Canvas::setMinimapWanted(bool wanted) {
  m_wantsMinimap = wanted;
  resizeEvent(nullptr);
}

void Canvas::placeMinimap() {
  m_camera.size = size() - QSize(m_minimap->place(m_wantsMinimap), 0);
}

void Canvas::setScene(ScenePtr scene, const QString &notice) {
  m_scene = std::move(scene);
  m_notice = notice;
  m_spots = {};
  m_aim = nullptr;
  placeMinimap();
  endMotion();
}

void Canvas::setEmphasis(const Emphasis &emphasis, const Highlight &highlight) {
  m_emphasis = emphasis;
  m_spots = m_scene ? Spots(*m_scene, highlight) : Spots();
  m_minimap->update();
  update();
}

void Canvas::setCamera(Camera camera) {
  m_aim = nullptr;
  apply(camera);
}

void Canvas::aim(std::function<void(Camera &)> aim) {
  Camera camera = m_camera;
  aim(camera);
  m_aim = std::move(aim);
  apply(camera);
}

void Canvas::apply(Camera camera) {
  camera.size = m_camera.size;
  m_camera = camera;
  endMotion();
  Q_EMIT cameraChanged();
}

void Canvas::pan(QPointF pixels) {
  if (!m_scene)
    return;
  Camera camera = m_camera;
  camera.top -= pixels / camera.zoom;
  camera.confine(m_scene->bounds);
  setCamera(camera);
}

void Canvas::zoomTo(double zoom) {
  QPointF fixed = QRectF({}, m_camera.size).center();
  if (const Card *card = m_scene ? m_scene->find(m_emphasis.op) : nullptr;
      card && m_camera.area().contains(card->box))
    fixed = m_camera.transform().map(card->box.center());
  zoomAt(fixed, zoom);
}

void Canvas::zoomAt(QPointF pixel, double zoom) {
  if (!m_scene)
    return;
  Camera camera = m_camera;
  double least = std::min(camera.zoomToFit(m_scene->bounds), kSmallestZoom);
  camera.zoomAt(pixel, std::clamp(zoom, least, kLargestZoom));
  camera.confine(m_scene->bounds);
  setCamera(camera);
}

Pick Canvas::pickAt(QPointF pixel) const {
  if (!m_scene)
    return {};
  return graph::pickAt(*m_scene, m_camera, pixel);
}

bool Canvas::event(QEvent *event) {
  if (event->type() == QEvent::ToolTip) {
    auto *help = static_cast<QHelpEvent *>(event);
    QString tip = pickAt(help->pos()).tip;
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : plainTip(tip),
                       this, {help->pos() - QPoint(8, 8), QSize(16, 16)});
    return true;
  }
  if (event->type() == QEvent::NativeGesture) {
    auto *gesture = static_cast<QNativeGestureEvent *>(event);
    if (gesture->gestureType() == Qt::ZoomNativeGesture) {
      zoomAt(gesture->position(), m_camera.zoom * (1 + gesture->value()));
      return true;
    }
  }
  return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent *event) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().canvas);
  if (!m_scene || m_scene->cards.empty()) {
    painter.setPen(theme().faintText);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_notice);
    return;
  }
  // A picture of the window shows where the motion ends.
  bool isOnScreen =
      motion() &&
      painter.paintEngine() == backingStore()->paintDevice()->paintEngine();
  Camera camera = isOnScreen ? m_motion->camera(m_camera) : m_camera;
  painter.setTransform(camera.transform());
  QRectF area(camera.toScene(event->rect().topLeft() - QPoint(2, 2)),
              camera.toScene(event->rect().bottomRight() + QPoint(3, 3)));
  paintScene(painter, *m_scene, area, camera.zoom,
             {m_emphasis.op, m_emphasis.tensor, camera.area(), &m_spots},
             isOnScreen ? motion() : nullptr);
}

void Canvas::resizeEvent(QResizeEvent *) {
  placeMinimap();
  endMotion();
  if (m_aim)
    aim(m_aim);
}

void Canvas::wheelEvent(QWheelEvent *event) {
  QPointF notches = QPointF(event->angleDelta()) / 120;
  if (event->modifiers() & Qt::ControlModifier) {
    zoomAt(event->position(),
           m_camera.zoom * std::pow(kNotchZoom, notches.y()));
    return;
  }
  QPointF pixels = event->pixelDelta().isNull() ? notches * kNotchPixels
                                                : event->pixelDelta();
  pan(event->modifiers() & Qt::ShiftModifier ? pixels.transposed() : pixels);
}

void Canvas::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton)
    m_grip = event->position();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent *event) {
  // The first click may have changed what is here, so it is its pick that
  // counts.
  if (event->button() == Qt::LeftButton)
    Q_EMIT activated(std::exchange(m_clicked, {}));
}

void Canvas::contextMenuEvent(QContextMenuEvent *event) {
  if (event->reason() == QContextMenuEvent::Mouse) {
    Pick pick = pickAt(event->pos());
    pick.graph = pick.enclosure = 0;
    pick.isFar = false;
    Q_EMIT picked(pick);
  }
  Q_EMIT menuRequested(event->globalPos());
}

void Canvas::mouseMoveEvent(QMouseEvent *event) {
  if (!m_grip) {
    setCursor(pickAt(event->position()).op ? Qt::PointingHandCursor
                                           : Qt::ArrowCursor);
    return;
  }
  QPointF moved = event->position() - *m_grip;
  if (!m_dragging &&
      moved.manhattanLength() < QApplication::startDragDistance())
    return;
  m_dragging = true;
  m_grip = event->position();
  setCursor(Qt::ClosedHandCursor);
  pan(moved);
}

void Canvas::mouseReleaseEvent(QMouseEvent *event) {
  bool isClick = m_grip && !m_dragging && event->button() == Qt::LeftButton;
  m_grip.reset();
  m_dragging = false;
  unsetCursor();
  if (isClick)
    Q_EMIT picked(m_clicked = pickAt(event->position()));
}

} // namespace irscope::graph
