#include "ui/parts/Plot.h"

#include "ui/parts/Wording.h"
#include "ui/style/Mix.h"

#include <QMouseEvent>

namespace irscope::inspection {
namespace {

std::vector<double> multiples(double step, double min, double max) {
  std::vector<double> found;
  double first = std::ceil(min / step);
  for (int i = 0; i < 64 && (first + i) * step <= max; ++i)
    found.push_back((first + i) * step);
  return found;
}

} // namespace

qreal Axis::pixel(double value) const {
  return from + (value / 2 - min / 2) / (max / 2 - min / 2) * (to - from);
}

double Axis::value(qreal pixel) const {
  return std::lerp(min, max, (pixel - from) / (to - from));
}

std::vector<double> Axis::ticks(qreal spacing, bool whole) const {
  double least = (max - min) / std::abs(to - from) * spacing;
  double unit = std::pow(10, std::floor(std::log10(least)));
  for (double factor : {1, 2, 4, 5, 10})
    if (factor * unit >= least)
      return multiples(std::max(factor * unit, whole ? 1.0 : 0), min, max);
  return {};
}

std::vector<double> Axis::countTicks(qreal spacing) const {
  double least = (max - min) / (to - from) * spacing;
  return multiples(std::exp2(std::max(0.0, std::ceil(std::log2(least)))), min,
                   max);
}

Plot::Plot(const QString &name, int height) {
  setObjectName(name);
  setFixedHeight(height);
  setMouseTracking(true);
}

QString Plot::readout() const {
  return m_pointer ? readoutAt(*m_pointer) : QString();
}

Span Plot::smallText(const QString &text, const QColor &color) {
  return {text, color, uiFont(11)};
}

void Plot::paintLabel(QPainter &painter, qreal x, int y,
                      const Span &label) const {
  int wide = widthOf({label});
  int left = std::max(5, std::min(qRound(x - wide / 2.0), width() - wide - 5));
  paintSpans(painter, {left, y - 8, wide, 16}, {label});
}

void Plot::paintBaseAxis(QPainter &painter, const Axis &axis, int y,
                         const std::vector<double> &ticks) const {
  painter.fillRect(QRectF(axis.from - 3, y, axis.to - axis.from + 6, 1),
                   mixed(theme().border, theme().faintText, 0.5));
  qreal taken = -INFINITY;
  for (double tick : ticks) {
    Span label = smallText(numberText(tick, 7));
    qreal x = axis.pixel(tick), half = widthOf({label}) / 2.0;
    if (x - half < taken + 10)
      continue;
    taken = x + half;
    paintLabel(painter, x, y + 12, label);
  }
}

void Plot::paintBar(QPainter &painter, qreal left, qreal right, qreal top,
                    qreal bottom, const QColor &color) {
  // Whole device pixels keep thin bars crisp.
  qreal ratio = painter.device()->devicePixelRatioF();
  auto snap = [ratio](qreal x) { return std::round(x * ratio) / ratio; };
  qreal wide = right - left;
  qreal gap = wide < 3 ? 0 : snap(std::max(1.0, wide / 4));
  QRectF bar(
      snap(left + gap / 2), top,
      std::max(1 / ratio, snap(right + gap / 2) - snap(left + gap / 2) - gap),
      bottom - top);
  qreal radius = wide < 8 ? 0 : 1.2;
  painter.setPen(Qt::NoPen);
  painter.setBrush(color);
  painter.drawRoundedRect(bar, radius, radius);
}

void Plot::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(theme().border);
  painter.setBrush(theme().canvas);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
  paintPlot(painter);

  Span text = smallText(readout(), theme().canvas);
  if (text.text.isEmpty())
    return;
  int wide = std::min(widthOf({text}) + 14, width() - 8);
  QRect box(
      std::clamp<int>(int(m_pointer->x()) - wide / 2, 4, width() - 4 - wide),
      m_pointer->y() < 36 ? m_pointer->y() + 20 : 4, wide, 20);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().text);
  painter.drawRoundedRect(box, 5, 5);
  paintSpans(painter, box.adjusted(7, 0, -4, 0), {text});
}

void Plot::mouseMoveEvent(QMouseEvent *event) {
  m_pointer = event->position();
  update();
}

void Plot::leaveEvent(QEvent *) {
  m_pointer.reset();
  update();
}

} // namespace irscope::inspection
