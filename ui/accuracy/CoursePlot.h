#pragma once

#include "ui/accuracy/LossJob.h"
#include "ui/parts/Plot.h"

namespace irscope::accuracy {

/// The outputs' SQNR after each pass that changes something.
class CoursePlot : public inspection::Plot {
  Q_OBJECT
public:
  CoursePlot() : Plot("accuracyCourse", 130) {}

  /// `length` leaves room for the points that are to come.
  void set(std::vector<CoursePoint> points, size_t length,
           unsigned currentPass);
  const std::vector<CoursePoint> &points() const { return m_points; }
  QPointF placeOf(size_t index) const;

Q_SIGNALS:
  void clicked(unsigned pass);

protected:
  void paintPlot(QPainter &painter) const override;
  QString readoutAt(QPointF point) const override;
  void mousePressEvent(QMouseEvent *event) override;

private:
  inspection::Axis stepAxis() const;
  inspection::Axis decibelAxis() const;
  const CoursePoint *pointAt(QPointF place) const;

  std::vector<CoursePoint> m_points;
  size_t m_length = 0;
  unsigned m_currentPass = 0;
};

} // namespace irscope::accuracy
