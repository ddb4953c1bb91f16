#pragma once

#include "ui/timeline/Rows.h"

#include <QWidget>

namespace irscope {

class BisectCard;
class Bisector;
class Document;
class PassSettings;
class RowView;
class Scrubber;
class TextLine;

/// The document's steps: as plots, as a list, and below them the breakpoints
/// and the settings of one pass. Its actions() are the commands that concern
/// time.
class TimelinePanel final : public QWidget {
  Q_OBJECT
public:
  explicit TimelinePanel(Document &document, QWidget *parent = nullptr);

  QSize sizeHint() const override { return {316, 600}; }
  /// Whether the plots are complete, and no bisection is under way.
  bool isSettled() const;

Q_SIGNALS:
  void historyWanted();
  /// The user followed the hint that a timeline without passes shows.
  void pipelineWanted();
  void dataWanted();

protected:
  void resizeEvent(QResizeEvent *event) override;

private:
  QWidget *makeHeader();
  void showBisection();
  void shareRoom();
  void showTimeline();
  void showStep(bool movesCursor = true);
  void showRows();
  void choose(const Row &row);

  Document &m_document;
  wire::StepId m_step;
  Expansion m_expansion;
  /// The current pass, or one without a state that the user clicked.
  unsigned m_settingsPass = 0;
  TextLine *m_origin, *m_viewOnly, *m_columnTitle;
  Scrubber *m_scrubber;
  RowView *m_steps;
  Bisector *m_bisector;
  BisectCard *m_bisection;
  QWidget *m_hint = nullptr;
  PassSettings *m_settings = nullptr;
};

} // namespace irscope
