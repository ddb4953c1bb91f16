#pragma once

#include "ui/accuracy/LossJob.h"
#include "ui/parts/Rows.h"

namespace irscope::inspection {
class ChannelPlot;
} // namespace irscope::inspection

namespace irscope::accuracy {

class CauseCard;
class CoursePlot;

/// A job's report, from the headline down.
class ReportView : public QWidget {
  Q_OBJECT
public:
  ReportView(Document &document, LossJob &job);

  /// `before` is the report from before the last fix, or null.
  void refresh(const wire::LossReportT *before);
  bool isSettled() const { return !m_isAsking; }

Q_SIGNALS:
  void fixChosen(const irscope::wire::SuggestedFixT &fix);

private:
  void showCauses();
  void showChannels();
  void showUnpaired();
  void choose(const wire::LossCauseT &cause);
  void select(wire::Port port);

  Document &m_document;
  LossJob &m_job;
  ReportPtr m_report;
  /// The tensor of the cause that the user opened; else the first is open.
  std::optional<wire::Port> m_opened;
  bool m_isAsking = false;

  inspection::Paragraph *m_subject, *m_outOfRange, *m_notes, *m_channelsOf;
  inspection::Figures *m_figures;
  inspection::Section *m_causes, *m_channels, *m_course, *m_unpaired;
  std::vector<CauseCard *> m_cards;
  inspection::ChannelPlot *m_channelPlot;
  CoursePlot *m_coursePlot;
  inspection::LinkList *m_unpairedList;
};

} // namespace irscope::accuracy
