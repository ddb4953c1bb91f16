#include "ui/inspect/HeatMap.h"

#include "ui/parts/Wording.h"
#include "ui/style/Mix.h"

#include <QMouseEvent>

namespace irscope::inspection {
namespace {

constexpr int kInset = 12, kLegendHeight = 30, kLargestCell = 28;

QString spanText(int64_t cell, int64_t span, int64_t total) {
  int64_t first = cell * span, last = std::min(first + span, total) - 1;
  return QString::number(first) +
         (last > first ? "–" + QString::number(last) : "");
}

} // namespace

HeatMap::HeatMap(const QString &name) : Plot(name, 120) {
  onThemeChange(this, [this] { set(m_slice); });
}

void HeatMap::set(std::shared_ptr<const wire::SliceT> slice) {
  m_slice = slice && !slice->values.empty() ? std::move(slice) : nullptr;
  m_min = m_max = 0;
  if (m_slice) {
    for (double value : m_slice->values)
      if (std::isfinite(value)) {
        m_min = std::min(m_min, value);
        m_max = std::max(m_max, value);
      }
    m_image = QImage(m_slice->columns, m_slice->rows, QImage::Format_RGB32);
    std::ranges::transform(m_slice->values,
                           reinterpret_cast<QRgb *>(m_image.bits()),
                           [this](double v) { return colorOf(v).rgb(); });
  }
  resizeEvent(nullptr);
  update();
}

QColor HeatMap::colorOf(double value) const {
  if (!std::isfinite(value))
    return theme().changed;
  double share = value == 0 ? 0 : std::abs(value) / std::max(m_max, -m_min);
  // Most values are small beside the largest, and should still show.
  return mixed(theme().panel,
               stronger(value < 0 ? theme().removed : theme().accent, 118),
               std::min(1.0, std::pow(share, 0.7)));
}

QRect HeatMap::mapBox() const {
  if (!m_slice)
    return {kInset, kInset, 0, 78};
  // Cells are square where that leaves a map worth looking at.
  int room = width() - 2 * kInset, rows = m_slice->rows;
  double cell = std::min<double>(kLargestCell, double(room) / m_slice->columns);
  int high = std::clamp<int>(
      rows * cell, std::max(rows, std::clamp(rows * 4, kLargestCell, 128)),
      kRows);
  int wide = m_slice->columns * cell;
  if (rows == m_slice->columns)
    wide = std::min(wide, high);
  return {(width() - wide) / 2, kInset, wide, high};
}

void HeatMap::resizeEvent(QResizeEvent *) {
  setFixedHeight(kInset + mapBox().height() + kLegendHeight);
}

std::optional<QPoint> HeatMap::cellAt(QPointF point) const {
  QRect box = mapBox();
  if (!m_slice || !box.contains(point.toPoint()))
    return std::nullopt;
  QPoint within = point.toPoint() - box.topLeft();
  return QPoint(within.x() * m_slice->columns / box.width(),
                within.y() * m_slice->rows / box.height());
}

QString HeatMap::readoutAt(QPointF point) const {
  std::optional<QPoint> cell = cellAt(point);
  if (!cell)
    return {};
  const wire::SliceT &slice = *m_slice;
  return "row " + spanText(cell->y(), slice.rowSpan, slice.totalRows) +
         ", column " +
         spanText(cell->x(), slice.columnSpan, slice.totalColumns) + ":  " +
         numberText(slice.values[cell->y() * slice.columns + cell->x()]);
}

void HeatMap::mousePressEvent(QMouseEvent *event) {
  if (std::optional<QPoint> cell = cellAt(event->position()))
    Q_EMIT clicked(cell->y() * m_slice->rowSpan,
                   cell->x() * m_slice->columnSpan);
}

void HeatMap::paintPlot(QPainter &painter) const {
  if (!m_slice)
    return;
  QRect box = mapBox();
  painter.drawImage(box, m_image);

  QRect bar(width() / 2 - 50, box.bottom() + 13, 100, 6);
  Axis scale{m_min, m_max, 0, qreal(bar.width() - 1)};
  for (int x = 0; x < bar.width(); ++x)
    painter.fillRect(bar.x() + x, bar.y(), 1, bar.height(),
                     colorOf(scale.value(x)));
  paintAtRight(painter, {0, bar.y() - 5, bar.x() - 6, 16},
               smallText(numberText(m_min, 3)));
  paintSpans(painter, {bar.right() + 8, bar.y() - 5, 90, 16},
             {smallText(numberText(m_max, 3))});
}

} // namespace irscope::inspection
