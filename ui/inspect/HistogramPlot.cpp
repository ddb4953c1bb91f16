#include "ui/inspect/HistogramPlot.h"

#include "ui/parts/Wording.h"
#include "ui/style/Mix.h"

namespace irscope::inspection {
namespace {

constexpr int kTop = 28, kBottom = 24, kSide = 16;
/// From this count up, a linear scale would hide a lone outlier.
constexpr int64_t kLogFrom = 100;

QColor afterColor() { return mixed(theme().accent, theme().faintText, 0.3); }
QColor beforeColor() { return mixed(theme().canvas, theme().removed, 0.3); }

QStringList remarkOn(const wire::TensorSummaryT &summary) {
  const wire::StatisticsT &was = *summary.before->statistics;
  const wire::StatisticsT &is = *summary.values->statistics;
  if (!summary.difference || was.negatives == 0 || is.negatives > 0 ||
      is.zeros != was.negatives + was.zeros)
    return {};
  return {shareText(was.negatives, was.count) + " were negative,",
          "now clamped to 0"};
}

} // namespace

bool valuesChanged(const wire::TensorSummaryT &summary) {
  return summary.before && summary.before->statistics->checksum !=
                               summary.values->statistics->checksum;
}

Levels Levels::of(const wire::GridT &grid, int64_t channel) {
  if (channel < 0 || channel >= int64_t(grid.scales.size()))
    channel = std::ranges::max_element(grid.scales) - grid.scales.begin();
  return {qt(grid.storage) + " grid", grid.storageMin, grid.storageMax,
          grid.scales[channel], grid.zeroPoints[channel]};
}

void HistogramPlot::set(Content content) {
  m_content = std::move(content);
  // A 32-bit grid is as good as a number line, and would dwarf the values.
  if (const auto &levels = m_content.levels;
      levels && (double(levels->highest) - levels->lowest > 65535 ||
                 !std::isnormal(levels->scale) || levels->scale < 0))
    m_content.levels.reset();
  m_tallest = 0;
  for (const auto *counts : {&m_content.values.counts, &m_content.before})
    for (int64_t count : *counts)
      m_tallest = std::max(m_tallest, count);
  update();
}

void HistogramPlot::set(const wire::TensorSummaryT &summary, bool stored) {
  Content content{*summary.values->histogram};
  if (valuesChanged(summary) &&
      summary.before->histogram->counts != content.values.counts) {
    content.before = summary.before->histogram->counts;
    content.remark = remarkOn(summary);
  }
  if (summary.grid && summary.grid->scaleCount == 1 && !stored)
    content.levels = Levels::of(*summary.grid, 0);
  set(std::move(content));
}

QString HistogramPlot::scaleText() const {
  return m_tallest >= kLogFrom ? "log scale" : "";
}

double HistogramPlot::edge(int bin) const {
  const wire::HistogramT &values = m_content.values;
  return (std::round(values.low / values.width) + bin) * values.width;
}

Axis HistogramPlot::valueAxis() const {
  int bins = m_content.values.counts.size();
  int padding = bins < 8 ? (9 - bins) / 2 : 0;
  Axis axis{edge(-padding), edge(bins + padding), kSide,
            qreal(width() - kSide)};
  if (const auto &levels = m_content.levels) {
    axis.min = std::min(edge(0), levels->real(levels->lowest));
    axis.max = std::max(edge(bins), levels->real(levels->highest));
  }
  return axis;
}

int HistogramPlot::binAt(QPointF point) const {
  const wire::HistogramT &values = m_content.values;
  if (values.counts.empty())
    return -1;
  double bin = (valueAxis().value(point.x()) - values.low) / values.width;
  return bin >= 0 && bin < values.counts.size() ? int(bin) : -1;
}

QString HistogramPlot::readoutAt(QPointF point) const {
  int bin = binAt(point);
  if (bin < 0)
    return {};
  return rangeText(edge(bin), edge(bin + 1), 3) + ":  " +
         (m_content.before.empty() ? ""
                                   : grouped(m_content.before[bin]) + " → ") +
         counted(m_content.values.counts[bin], "value", "values");
}

void HistogramPlot::paintLevels(QPainter &painter, const Axis &axis,
                                int base) const {
  const Levels &levels = *m_content.levels;
  const QColor &ink = theme().quantized;
  qreal left = axis.pixel(levels.real(levels.lowest));
  qreal right = axis.pixel(levels.real(levels.highest));
  painter.fillRect(QRectF(left, kTop, right - left, base - kTop),
                   mixed(theme().canvas, theme().quantizedWash, 0.8));

  auto paintLine = [&](double level) {
    painter.fillRect(QRectF(std::floor(axis.pixel(levels.real(level))), kTop, 1,
                            base - kTop),
                     mixed(theme().canvas, ink, 0.35));
  };
  // Every level when there are few, else every eighth of the way.
  int64_t count = levels.highest - levels.lowest + 1;
  int64_t stride = count <= 32 ? 1 : std::bit_ceil(uint64_t(count)) / 8;
  if (right - left > 24)
    for (int64_t level = levels.lowest / stride * stride;
         level < levels.highest; level += stride)
      paintLine(level);
  paintLine(levels.lowest);
  paintLine(levels.highest);

  Span name = smallText(levels.name, ink);
  Span low = smallText(numberText(levels.lowest), ink);
  qreal room = right - left - widthOf({low}) - 16;
  if (room > 0) {
    paintLabel(painter, left, kTop - 11, low);
    paintLabel(painter, right, kTop - 11,
               smallText(numberText(levels.highest), ink));
  }
  if (room <= 0 || room > widthOf({name}))
    paintLabel(painter, (left + right) / 2, kTop - 11, name);
}

int64_t HistogramPlot::tallestUnder(const QRect &box, const Axis &axis) const {
  int64_t tallest = 0;
  for (int bin = 0; bin < int(m_content.before.size()); ++bin)
    if (axis.pixel(edge(bin + 1)) > box.left() &&
        axis.pixel(edge(bin)) < box.right())
      tallest = std::max(
          {tallest, m_content.before[bin], m_content.values.counts[bin]});
  return tallest;
}

QRect HistogramPlot::legendBox(const Axis &axis) const {
  if (m_content.before.empty())
    return {};
  int wide = 48;
  for (const QString &words : m_content.remark)
    wide = std::max(wide, widthOf({smallText(words)}));
  QRect left(kSide + 2, kTop + 4, wide + 2, 32);
  QRect right = left.translated(width() - 2 * left.x() - left.width(), 0);
  bool staysLeft = !m_content.remark.empty() ||
                   tallestUnder(left, axis) <= tallestUnder(right, axis);
  return staysLeft ? left : right;
}

void HistogramPlot::paintLegend(QPainter &painter, const QRect &box) const {
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().canvas);
  painter.drawRoundedRect(box.adjusted(-4, -1, 2, 1), 4, 4);
  for (int row : {0, 1}) {
    QRect line(box.x(), box.y() + 16 * row, box.width(), 16);
    if (row < m_content.remark.size()) {
      paintSpans(painter, line,
                 {smallText(m_content.remark[row], theme().removed)});
    } else {
      painter.fillRect(line.x(), line.y() + 4, 8, 8,
                       row ? afterColor() : beforeColor());
      paintSpans(painter, line.adjusted(13, 0, 0, 0),
                 {smallText(row ? "after" : "before")});
    }
  }
}

void HistogramPlot::paintPlot(QPainter &painter) const {
  const std::vector<int64_t> &counts = m_content.values.counts;
  if (m_tallest == 0)
    return;
  Axis axis = valueAxis();
  int base = height() - kBottom;
  if (m_content.levels)
    paintLevels(painter, axis, base);

  auto scaled = [this](int64_t count) {
    return m_tallest >= kLogFrom ? std::log1p(count) : double(count);
  };
  Axis heights{0, scaled(m_tallest), qreal(base), kTop + 5};
  // The bars shrink until they clear the legend.
  QRect legend = legendBox(axis);
  heights.max = std::max(heights.max, scaled(tallestUnder(legend, axis)) *
                                          (base - heights.to) /
                                          (base - legend.bottom() - 4));
  int pointed = pointer() ? binAt(*pointer()) : -1;
  for (int bin = 0; bin < int(counts.size()); ++bin) {
    auto paint = [&](int64_t count, const QColor &color) {
      if (count > 0)
        paintBar(painter, axis.pixel(edge(bin)), axis.pixel(edge(bin + 1)),
                 heights.pixel(scaled(count)), base,
                 bin == pointed ? stronger(color, 130) : color);
    };
    if (!m_content.before.empty())
      paint(m_content.before[bin], beforeColor());
    paint(counts[bin], afterColor());
  }
  paintBaseAxis(painter, axis, base,
                axis.ticks(44, m_content.values.width == 1));
  if (!legend.isEmpty())
    paintLegend(painter, legend);
}

} // namespace irscope::inspection
