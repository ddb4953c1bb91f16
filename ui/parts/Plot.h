#pragma once

#include "ui/style/TextLine.h"

#include <QPainter>

namespace irscope::inspection {

/// Maps a range of values onto a range of pixels.
struct Axis {
  double min = 0, max = 1;
  qreal from = 0, to = 1;

  qreal pixel(double value) const;
  double value(qreal pixel) const;
  /// Round values at least `spacing` pixels apart.
  std::vector<double> ticks(qreal spacing, bool whole = false) const;
  /// The same for counting channels: multiples of a power of two.
  std::vector<double> countTicks(qreal spacing) const;
};

/// A white card, with a read-out of what is under the pointer.
class Plot : public QWidget {
  Q_OBJECT
public:
  Plot(const QString &name, int height);

  /// Empty when the pointer is over nothing.
  QString readout() const;

protected:
  virtual void paintPlot(QPainter &painter) const = 0;
  virtual QString readoutAt(QPointF point) const = 0;

  const std::optional<QPointF> &pointer() const { return m_pointer; }
  /// Centred on `x`, and moved in where it would leave the card.
  void paintLabel(QPainter &painter, qreal x, int y, const Span &label) const;
  /// The base line at `y`, with its numbers below.
  void paintBaseAxis(QPainter &painter, const Axis &axis, int y,
                     const std::vector<double> &ticks) const;
  static void paintBar(QPainter &painter, qreal left, qreal right, qreal top,
                       qreal bottom, const QColor &color);
  static Span smallText(const QString &text,
                        const QColor &color = theme().mutedText);

  void paintEvent(QPaintEvent *) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void leaveEvent(QEvent *) override;

private:
  std::optional<QPointF> m_pointer;
};

} // namespace irscope::inspection
