#include "ui/parts/ChannelPlot.h"

#include "ui/parts/Wording.h"
#include "ui/style/Mix.h"

#include <QMouseEvent>

namespace irscope::inspection {
namespace {

constexpr int kTop = 26, kBottom = 24, kLeft = 36, kRight = 12;

} // namespace

QString spreadText(const std::vector<double> &scales, const QString &noun) {
  auto [narrowest, widest] = std::ranges::minmax(scales);
  if (narrowest <= 0)
    return "Some " + noun + "s have no positive scale.";
  if (narrowest == widest)
    return "Every " + noun + " has the same scale.";
  double ratio = widest / narrowest;
  return "The widest " + noun + " is " + numberText(ratio, ratio < 2 ? 3 : 2) +
         "× the narrowest.";
}

void ChannelPlot::set(Content content) {
  m_content = std::move(content);
  m_min = m_max = 0;
  for (auto *values : {&m_content.values, &m_content.starts})
    for (double &value : *values) {
      if (!std::isfinite(value))
        value = 0;
      m_min = std::min(m_min, value);
      m_max = std::max(m_max, value);
    }
  if (m_min == m_max)
    m_max = 1;
  double largest = std::max(m_max, -m_min);
  bool scaled = m_content.unit.isEmpty() && (largest < 0.1 || largest >= 1e4);
  m_exponent = scaled ? int(std::floor(std::log10(largest) / 3)) * 3 : 0;
  update();
}

void ChannelPlot::choose(int channel) {
  m_chosen = channel;
  update();
}

QString ChannelPlot::factorText() const {
  if (m_exponent == 0)
    return {};
  QString text = "×10";
  for (QChar sign : QString::number(m_exponent))
    text += sign == '-' ? u'⁻' : u"⁰¹²³⁴⁵⁶⁷⁸⁹"[sign.digitValue()];
  return text;
}

Axis ChannelPlot::channelAxis() const {
  // A few channels are not stretched across the card.
  qreal count = m_content.values.size();
  return {-0.5, count - 0.5, kLeft,
          std::min<qreal>(width() - kRight, kLeft + 44 * count)};
}

Axis ChannelPlot::valueAxis() const {
  return {m_min, m_max, qreal(height() - kBottom), kTop};
}

int ChannelPlot::channelsPerBar() const {
  return std::max(1, qCeil(2.0 * m_content.values.size() /
                           std::max(1, width() - kLeft - kRight)));
}

QPoint ChannelPlot::centreOf(int channel) const {
  return {qRound(channelAxis().pixel(channel)), height() / 2};
}

int ChannelPlot::notable(int first, int end) const {
  auto begin = m_content.values.begin();
  auto size = [](double value) { return std::abs(value); };
  std::ranges::subrange range(begin + first,
                              std::min(begin + end, m_content.values.end()));
  return (m_content.labelsTallest ? std::ranges::max_element(range, {}, size)
                                  : std::ranges::min_element(range, {}, size)) -
         begin;
}

int ChannelPlot::channelAt(QPointF point) const {
  double channel = channelAxis().value(point.x()) + 0.5;
  if (!(channel >= 0 && channel < m_content.values.size()))
    return -1;
  int first = int(channel) / channelsPerBar() * channelsPerBar();
  return notable(first, first + channelsPerBar());
}

QString ChannelPlot::describe(int channel, double factor) const {
  double value = m_content.values[channel] * factor;
  return m_content.noun + " " + QString::number(channel) + ": " +
         (m_content.starts.empty()
              ? numberText(value, 3)
              : rangeText(m_content.starts[channel] * factor, value, 3)) +
         m_content.unit;
}

QString ChannelPlot::readoutAt(QPointF point) const {
  int channel = channelAt(point);
  return channel < 0 ? QString() : describe(channel, 1);
}

void ChannelPlot::mousePressEvent(QMouseEvent *event) {
  if (int channel = channelAt(event->position());
      channel >= 0 && event->button() == Qt::LeftButton)
    Q_EMIT clicked(channel);
}

void ChannelPlot::paintCallout(QPainter &painter, int channel) const {
  Span label{describe(channel, std::pow(10, -m_exponent)), theme().quantized,
             uiFont(11, QFont::Medium)};
  paintLabel(painter, channelAxis().pixel(channel), kTop - 11, label);
}

void ChannelPlot::paintPlot(QPainter &painter) const {
  int count = m_content.values.size();
  if (count == 0)
    return;
  Axis across = channelAxis(), up = valueAxis();
  for (double tick : up.ticks(22)) {
    int y = qRound(up.pixel(tick));
    painter.fillRect(kLeft - 3, y, width() - kLeft - kRight + 6, 1,
                     theme().hover);
    if (tick != 0 || m_min < 0)
      paintAtRight(painter, {2, y - 8, kLeft - 8, 16},
                   smallText(numberText(tick * std::pow(10, -m_exponent), 3)));
  }

  int labelled =
      m_chosen >= 0 && m_chosen < count ? m_chosen : notable(0, count);
  int pointed = pointer() ? channelAt(*pointer()) : -1;
  for (int first = 0, step = channelsPerBar(); first < count; first += step) {
    int end = std::min(count, first + step), shown = notable(first, end);
    auto holds = [&](int channel) { return channel >= first && channel < end; };
    double start = m_content.starts.empty() ? 0 : m_content.starts[shown];
    auto [top, bottom] = std::ranges::minmax(
        {up.pixel(start), up.pixel(m_content.values[shown])});
    double strength = holds(labelled) ? 1 : holds(pointed) ? 0.7 : 0.42;
    paintBar(painter, across.pixel(first - 0.5), across.pixel(end - 0.5),
             std::min(top, bottom - 1), bottom,
             mixed(theme().canvas, theme().quantized, strength));
  }

  std::vector<double> ticks = across.countTicks(count > 1000 ? 48 : 40);
  ticks.push_back(count - 1);
  paintBaseAxis(painter, across, up.from, ticks);
  if (pointed < 0)
    paintCallout(painter, labelled);
}

} // namespace irscope::inspection
