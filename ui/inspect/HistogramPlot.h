#pragma once

#include "model/wire/Tensors_generated.h"
#include "ui/parts/Plot.h"

namespace irscope::inspection {

/// The levels of one scale and zero point.
struct Levels {
  QString name;
  int64_t lowest = 0, highest = 0;
  double scale = 1;
  int64_t zeroPoint = 0;

  /// Of one channel, or of the widest for -1.
  static Levels of(const wire::GridT &grid, int64_t channel);
  double real(double level) const { return scale * (level - zeroPoint); }
};

class HistogramPlot : public Plot {
  Q_OBJECT
public:
  struct Content {
    wire::HistogramT values;
    /// On the same bins; empty when nothing changed.
    std::vector<int64_t> before;
    std::optional<Levels> levels;
    /// Two lines that stand in for the legend.
    QStringList remark;
  };

  explicit HistogramPlot(const QString &name) : Plot(name, 166) {}

  void set(Content content);
  /// The grid is drawn only over real values.
  void set(const wire::TensorSummaryT &summary, bool stored);
  const Content &content() const { return m_content; }
  /// "log scale", or empty.
  QString scaleText() const;

protected:
  void paintPlot(QPainter &painter) const override;
  QString readoutAt(QPointF point) const override;

private:
  Axis valueAxis() const;
  double edge(int bin) const;
  int binAt(QPointF point) const;
  void paintLevels(QPainter &painter, const Axis &axis, int base) const;
  /// Empty when there is no legend; else in the corner over the lower bars.
  QRect legendBox(const Axis &axis) const;
  int64_t tallestUnder(const QRect &box, const Axis &axis) const;
  void paintLegend(QPainter &painter, const QRect &box) const;

  Content m_content;
  int64_t m_tallest = 0;
};

/// Whether the tensor's values differ from those it had before.
bool valuesChanged(const wire::TensorSummaryT &summary);

} // namespace irscope::inspection
