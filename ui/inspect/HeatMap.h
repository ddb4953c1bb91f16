#pragma once

#include "model/wire/Tensors_generated.h"
#include "ui/parts/Plot.h"

namespace irscope::inspection {

/// A slice as colours: blue above zero, and red below.
class HeatMap : public Plot {
  Q_OBJECT
public:
  /// The most cells to ask for: each gets a pixel in the narrowest panel.
  static constexpr int kRows = 200, kColumns = 224;

  explicit HeatMap(const QString &name);

  void set(std::shared_ptr<const wire::SliceT> slice);

Q_SIGNALS:
  void clicked(qint64 row, qint64 column);

protected:
  void paintPlot(QPainter &painter) const override;
  QString readoutAt(QPointF point) const override;
  void mousePressEvent(QMouseEvent *event) override;
  void resizeEvent(QResizeEvent *) override;

private:
  QColor colorOf(double value) const;
  QRect mapBox() const;
  std::optional<QPoint> cellAt(QPointF point) const;

  std::shared_ptr<const wire::SliceT> m_slice;
  QImage m_image;
  double m_min = 0, m_max = 0;
};

} // namespace irscope::inspection
