#pragma once

#include "ui/timeline/Course.h"

#include <QWidget>

namespace irscope {

/// Plots op count, size and cost along the timeline. A click or a drag moves
/// through time.
class Scrubber final : public QWidget {
public:
  Scrubber(Document &document, QWidget *parent);

  bool isSettled() const { return m_course.isSettled(); }
  /// Where a step is plotted.
  int xOf(wire::StepId step) const;
  /// Marks the step that a bisection has found.
  void setCulprit(std::optional<wire::StepId> step);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;

private:
  QRect plotBox() const;
  double xOf(const Course::Point &point) const;
  const Course::Point &pointAt(int x) const;
  /// Of the frame on show where that is the point, else as it was measured.
  QString valueText(const Course::Point &point,
                    Course::Quantity quantity) const;
  QString describe(const Course::Point &point) const;
  void paintPasses(QPainter &painter) const;
  void paintLane(QPainter &painter, Course::Quantity quantity) const;
  void paintMarks(QPainter &painter) const;

  Document &m_document;
  Course m_course;
  std::optional<wire::StepId> m_culprit;
};

} // namespace irscope
