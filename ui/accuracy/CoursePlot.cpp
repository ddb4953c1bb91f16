#include "ui/accuracy/CoursePlot.h"

#include "ui/parts/Wording.h"

#include <QMouseEvent>

namespace irscope::accuracy {
namespace {

using inspection::Axis;

constexpr int kTop = 16, kBottom = 24, kLeft = 38, kRight = 12;
/// Anything above is float rounding, and is drawn as this.
constexpr double kBestDb = 80;

} // namespace

void CoursePlot::set(std::vector<CoursePoint> points, size_t length,
                     unsigned currentPass) {
  m_points = std::move(points);
  m_length = length;
  m_currentPass = currentPass;
  setCursor(Qt::PointingHandCursor);
  update();
}

Axis CoursePlot::stepAxis() const {
  return {-0.5, double(m_length) - 0.5, kLeft, qreal(width() - kRight)};
}

Axis CoursePlot::decibelAxis() const {
  return {0, kBestDb, qreal(height() - kBottom - 4), kTop};
}

QPointF CoursePlot::placeOf(size_t index) const {
  return {stepAxis().pixel(double(index)),
          decibelAxis().pixel(
              std::clamp(m_points[index].relativeDb, 0.0, kBestDb))};
}

const CoursePoint *CoursePlot::pointAt(QPointF place) const {
  double index = std::round(stepAxis().value(place.x()));
  return index >= 0 && index < double(m_points.size())
             ? &m_points[size_t(index)]
             : nullptr;
}

QString CoursePlot::readoutAt(QPointF point) const {
  const CoursePoint *found = pointAt(point);
  if (!found)
    return {};
  return (std::isnan(found->relativeDb)
              ? "cannot run"
              : inspection::decibelText(found->relativeDb)) +
         " after " + QString::number(found->pass) + " " + found->name;
}

void CoursePlot::mousePressEvent(QMouseEvent *event) {
  if (const CoursePoint *found = pointAt(event->position()))
    Q_EMIT clicked(found->pass);
}

void CoursePlot::paintPlot(QPainter &painter) const {
  for (double tick : decibelAxis().ticks(20)) {
    int y = qRound(decibelAxis().pixel(tick));
    painter.fillRect(kLeft, y, width() - kLeft - kRight, 1, theme().hover);
    paintAtRight(
        painter, {0, y - 8, kLeft - 5, 16},
        smallText(QString::number(tick) + (tick == kBestDb ? "+" : "")));
  }
  QPolygonF line;
  for (size_t i = 0; i < m_points.size(); ++i)
    if (!std::isnan(m_points[i].relativeDb))
      line << placeOf(i);
  painter.setPen(QPen(theme().accent, 1.5));
  painter.drawPolyline(line);

  qreal labelled = -INFINITY;
  for (size_t i = 0; i < m_points.size(); ++i) {
    QPointF place = placeOf(i);
    if (place.x() - labelled >= 24) {
      labelled = place.x();
      paintLabel(painter, place.x(), height() - 12,
                 smallText(QString::number(m_points[i].pass)));
    }
    if (std::isnan(m_points[i].relativeDb))
      continue;
    bool isCurrent =
        m_points[i].pass <= m_currentPass &&
        (i + 1 == m_points.size() || m_points[i + 1].pass > m_currentPass);
    painter.setPen(QPen(theme().accent, 1.5));
    painter.setBrush(isCurrent ? theme().accent : theme().canvas);
    qreal radius = isCurrent ? 4 : m_length > 40 ? 1 : 2.5;
    painter.drawEllipse(place, radius, radius);
  }
}

} // namespace irscope::accuracy
