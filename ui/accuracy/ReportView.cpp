#include "ui/accuracy/ReportView.h"

#include "ui/accuracy/CauseCard.h"
#include "ui/accuracy/CoursePlot.h"
#include "ui/accuracy/Headline.h"
#include "ui/accuracy/Wording.h"
#include "ui/parts/ChannelPlot.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

namespace irscope::accuracy {
namespace {

using namespace inspection;

constexpr size_t kLeastCards = 3, kMostCards = 8;
/// Beyond the first few, a cause with less of the loss is not worth a card.
constexpr double kLeastShare = 0.05;

QString paragraphOf(const std::vector<std::string> &sentences) {
  QStringList parts;
  for (const std::string &sentence : sentences)
    parts << qt(sentence);
  return parts.join(' ');
}

} // namespace

ReportView::ReportView(Document &document, LossJob &job)
    : m_document(document), m_job(job),
      m_subject(new Paragraph("accuracySubject")),
      m_outOfRange(new Paragraph("accuracyOutOfRange")),
      m_figures(new Figures("accuracyFigures")),
      m_causes(new Section("accuracyCauses", "Causes")),
      m_channels(new Section("accuracyChannels", "SQNR by channel")),
      m_course(new Section("accuracySteps", "Along the steps")),
      m_unpaired(new Section("accuracyUnpaired", "Not compared")) {
  QVBoxLayout *top = makeColumn(nullptr, {kMargin, 12, kMargin, 12}, 8);
  setLook(m_outOfRange, "warning");
  m_outOfRange->setMargin(6);
  top->addWidget(m_outOfRange);
  top->addWidget(m_subject);
  top->addWidget(m_figures);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(top);
  for (Section *section : {m_causes, m_channels, m_course, m_unpaired})
    column->addWidget(section);

  m_causes->letBleed();
  m_notes = m_causes->add(new Paragraph("accuracyNotes"));
  m_notes->setContentsMargins(kBleed, 0, kBleed, 0);
  for (size_t rank = 0; rank < kMostCards; ++rank) {
    CauseCard *card = m_cards.emplace_back(m_causes->add(new CauseCard(rank)));
    card->hide();
    connect(card, &CauseCard::chosen, this,
            [this, card] { choose(card->cause()); });
    connect(card, &CauseCard::fixChosen, this, [this, card](size_t index) {
      Q_EMIT fixChosen(wire::SuggestedFixT(*card->cause().fixes[index]));
    });
  }
  m_channelsOf = m_channels->add(new Paragraph("accuracyChannelsOf"));
  m_channelPlot = m_channels->add(new ChannelPlot("accuracyChannelPlot"));
  m_course->setNote("output SQNR, dB");
  m_coursePlot = m_course->add(new CoursePlot);
  m_unpaired->letBleed();
  m_unpairedList = m_unpaired->add(new LinkList("accuracyUnpairedList"));

  connect(m_coursePlot, &CoursePlot::clicked, this,
          [this](unsigned pass) { m_document.goTo({pass, 0}); });
  connect(&document, &Document::selectionChanged, this,
          &ReportView::showChannels);
}

void ReportView::refresh(const wire::LossReportT *before) {
  m_course->setVisible(!m_job.course().empty());
  m_coursePlot->set(m_job.course(), m_job.courseLength(),
                    m_document.step().pass());
  bool isNew = std::exchange(m_report, m_job.report()) != m_job.report();
  if (!m_report) {
    m_opened.reset();
    m_isAsking = false;
    m_subject->say("");
    m_outOfRange->say("");
    m_figures->set({});
    for (Section *section : {m_causes, m_channels, m_unpaired})
      section->hide();
    return;
  }
  m_figures->set(headlineOf(*m_report, before));
  if (!isNew)
    return;
  QString subject = subjectText(*m_report);
  m_subject->say(subject.startsWith("step ") ? capitalized(subject) : subject);
  m_outOfRange->say(paragraphOf(m_report->outOfRange));
  showCauses();
  showChannels();
  showUnpaired();
}

void ReportView::showCauses() {
  const auto &causes = m_report->causes;
  m_causes->setVisible(!causes.empty() || !m_report->notes.empty());
  m_causes->setNote(causes.empty() ? ""
                    : m_report->triedSamples
                        ? "each alone, " + samplesText(m_report->triedSamples)
                        : "a first guess");
  m_notes->say(paragraphOf(m_report->notes));
  for (size_t rank = 0; rank < m_cards.size(); ++rank) {
    bool isShown = rank < causes.size() &&
                   (rank < kLeastCards || causes[rank]->share >= kLeastShare);
    if (isShown)
      m_cards[rank]->set(m_report, m_opened
                                       ? causes[rank]->tensor->port == *m_opened
                                       : rank == 0);
    m_cards[rank]->setVisible(isShown);
  }
}

/// Of the selected tensor or op, or else of the first cause.
void ReportView::showChannels() {
  if (!m_report || !isVisible() || m_job.isCancelled())
    return;
  const Selection &selection = m_document.selection();
  wire::Port port =
      selection.tensor.value_or(wire::Port(selection.op, 0, true));
  if (!selection.op && !m_report->causes.empty())
    port = m_report->causes[0]->tensor->port;
  m_isAsking = true;
  m_job.engine().ask<wire::ChannelErrorsT>(
      wire::GetChannelErrorsT{.tensor = port}, this,
      [this](const auto &answer) {
        if (!std::exchange(m_isAsking, false))
          return;
        m_channels->setVisible(answer.value && !answer.value->title.empty());
        if (m_channels->isHidden())
          return;
        m_channelsOf->say(qt(answer.value->title) + ": " +
                          decibelText(answer.value->sqnrDb) + " in all");
        // An exact channel is drawn as tall as the best of the others.
        std::vector<double> values = answer.value->channelDb;
        double best = -INFINITY;
        for (double value : values)
          best = std::isfinite(value) ? std::max(best, value) : best;
        std::ranges::replace(values, INFINITY, best);
        m_channelPlot->setVisible(std::isfinite(best));
        m_channelPlot->set({.values = std::move(values),
                            .unit = " dB",
                            .labelsTallest = false});
      });
}

void ReportView::showUnpaired() {
  std::vector<Row> rows;
  for (const auto &lone : m_report->unpaired | std::views::take(Rows::kMost)) {
    rows.push_back({.name = qt(lone->tensor->title),
                    .note = qt("In " +
                               (lone->isLater ? m_report->laterTitle
                                              : m_report->earlierTitle) +
                               ": " + lone->reason)});
    if (lone->isLater)
      rows.back().action = [this, port = lone->tensor->port] { select(port); };
  }
  m_unpaired->setVisible(!rows.empty());
  m_unpairedList->set(std::move(rows), m_report->unpaired.size());
}

void ReportView::select(wire::Port port) {
  if (wire::earliestTwin(*m_document.timeline(), m_document.step()) !=
      m_job.step())
    m_document.goTo(m_job.step());
  m_document.select({port.op(), port}, true);
}

void ReportView::choose(const wire::LossCauseT &cause) {
  Highlight highlight{.cause = cause.scaleSetter,
                      .tag = cause.scaleSetter ? "sets the scale" : ""};
  highlight.tensors.push_back(cause.tensor->port);
  for (const auto &member : cause.group)
    if (member->port != cause.tensor->port)
      highlight.tensors.push_back(member->port);
  m_opened = cause.tensor->port;
  select(*m_opened);
  m_document.marks().setHighlight(std::move(highlight));
  showCauses();
}

} // namespace irscope::accuracy
