#pragma once

#include "ui/accuracy/LossJob.h"
#include "ui/parts/Parts.h"

class QGridLayout;
class QPushButton;

namespace irscope::accuracy {

/// One cause with its share of the loss. When open, it also has the reason and
/// a button for each fix.
class CauseCard : public QWidget {
  Q_OBJECT
public:
  /// `rank` counts from 0.
  explicit CauseCard(size_t rank);

  void set(ReportPtr report, bool isOpen);
  const wire::LossCauseT &cause() const { return *m_report->causes[m_rank]; }

Q_SIGNALS:
  void chosen();
  void fixChosen(size_t index);

protected:
  void paintEvent(QPaintEvent *) override;
  void mousePressEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  size_t m_rank;
  ReportPtr m_report;
  bool m_isOpen = false;
  inspection::Paragraph *m_message;
  QGridLayout *m_grid;
  std::vector<QPushButton *> m_buttons;
};

} // namespace irscope::accuracy
