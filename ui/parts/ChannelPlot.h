#pragma once

#include "ui/parts/Plot.h"

namespace irscope::inspection {

/// A bar for each channel. Where they do not fit, a bar spans several.
class ChannelPlot : public Plot {
  Q_OBJECT
public:
  struct Content {
    std::vector<double> values;
    /// Where each bar starts; empty for zero.
    std::vector<double> starts;
    /// Such as "%"; with none, small values are shown times a power of ten.
    QString unit;
    QString noun = "channel";
    /// The bar that is labelled when none is chosen is the tallest, or else the
    /// shortest.
    bool labelsTallest = true;
  };

  explicit ChannelPlot(const QString &name) : Plot(name, 146) {}

  void set(Content content);
  const Content &content() const { return m_content; }
  /// -1 for none.
  void choose(int channel);
  /// "×10⁻³", or empty.
  QString factorText() const;
  QPoint centreOf(int channel) const;

Q_SIGNALS:
  void clicked(int channel);

protected:
  void paintPlot(QPainter &painter) const override;
  QString readoutAt(QPointF point) const override;
  void mousePressEvent(QMouseEvent *event) override;

private:
  Axis channelAxis() const;
  Axis valueAxis() const;
  int channelsPerBar() const;
  /// Of the channels in the bar there, the one that stands out.
  int channelAt(QPointF point) const;
  int notable(int first, int end) const;
  QString describe(int channel, double factor) const;
  void paintCallout(QPainter &painter, int channel) const;

  Content m_content;
  double m_min = 0, m_max = 1;
  int m_exponent = 0, m_chosen = -1;
};

/// "The widest channel is 2.6× the narrowest."
QString spreadText(const std::vector<double> &scales, const QString &noun);

} // namespace irscope::inspection
