#include "ui/timeline/TimelinePanel.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/BreakpointList.h"
#include "ui/timeline/PassSettings.h"
#include "ui/timeline/PipelineHint.h"
#include "ui/timeline/RowDelegate.h"
#include "ui/timeline/RowView.h"
#include "ui/timeline/Scrubber.h"
#include "ui/timeline/TimeActions.h"
#include "ui/timeline/ToolActions.h"

#include <QAction>

namespace irscope {

TimelinePanel::TimelinePanel(Document &document, QWidget *parent)
    : QWidget(parent), m_document(document), m_origin(new TextLine),
      m_scrubber(new Scrubber(document, this)), m_steps(new RowView(document)) {
  setMinimumWidth(220);
  m_steps->setObjectName("timeline");
  m_steps->setAccessibleName("Timeline");
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(makeHeader());
  column->addWidget(m_scrubber);
  column->addWidget(makeRule());
  column->addSpacing(8);
  column->addWidget(m_steps, 1);
  auto *actions = new TimeActions(document, this);
  column->addWidget(new BreakpointList(document, *actions));
  addToolActions(document, *this);

  connect(actions->showHistory, &QAction::triggered, this,
          &TimelinePanel::historyWanted);
  connect(actions->focusTimeline, &QAction::triggered, this, [this] {
    m_steps->clearFocus();
    m_steps->setFocus(Qt::ShortcutFocusReason);
  });
  connect(m_steps, &RowView::rowClicked, this, &TimelinePanel::choose);
  connect(m_steps, &RowView::arrowClicked, this, [this](Row row) {
    m_expansion.toggle(row);
    showRows();
  });
  connect(&document, &Document::opened, this, [this] {
    m_expansion = {};
    showStep();
  });
  connect(&document, &Document::selectionChanged, m_steps->viewport(),
          qOverload<>(&QWidget::update));
  // A rerun may move the step, and leaves the cursor on the row that caused it.
  connect(&document, &Document::timelineChanged, this, [this] {
    if (m_document.step() != m_step)
      showStep(/*movesCursor=*/false);
    else
      showTimeline();
  });
  connect(&document, &Document::stepChanged, this, [this] {
    if (m_document.step() != m_step)
      showStep();
  });
  showStep();
}

bool TimelinePanel::isSettled() const { return m_scrubber->isSettled(); }

QWidget *TimelinePanel::makeHeader() {
  auto *header = new QWidget;
  QHBoxLayout *titles = makeRow(nullptr);
  titles->addWidget(
      new TextLine({{"Timeline", theme().text, uiFont(13, QFont::DemiBold)}}),
      1);
  titles->addWidget(new TextLine({{"ops", theme().faintText, uiFont(12)}}));
  QVBoxLayout *column = makeColumn(header, {18, 15, 17, 6}, 2);
  column->addLayout(titles);
  column->addWidget(m_origin);
  return header;
}

void TimelinePanel::showTimeline() {
  auto timeline = m_document.timeline();
  if (!timeline)
    return;
  m_origin->setSpans({{QString::fromStdString(timeline->origin),
                       theme().mutedText, uiFont(12)}});
  showRows();

  bool bare = timeline->steps.size() == 1;
  auto *column = static_cast<QVBoxLayout *>(layout());
  if (bare && !m_hint) {
    auto *hint = new PipelineHint(m_document);
    connect(hint, &PipelineHint::pipelineWanted, this,
            &TimelinePanel::pipelineWanted);
    column->addWidget(m_hint = hint, 1);
  }
  if (m_hint)
    m_hint->setVisible(bare);
  m_steps->setMaximumHeight(bare ? RowDelegate::kRowHeight : QWIDGETSIZE_MAX);
  if (m_settingsPass && !m_settings)
    column->addWidget(m_settings = new PassSettings(m_document));
  if (m_settings)
    m_settings->showPass(m_settingsPass);
}

void TimelinePanel::showStep(bool movesCursor) {
  m_step = m_document.step();
  m_expansion.follow(m_step);
  m_settingsPass = m_step.pass();
  showTimeline();
  layout()->activate();
  m_steps->revealCurrentStep(movesCursor);
}

void TimelinePanel::showRows() {
  m_steps->setRows(
      timelineRows(*m_document.timeline(), m_document.source(), m_expansion));
}

void TimelinePanel::choose(const Row &row) {
  const wire::StepT &step = m_steps->rowModel().stepOf(row);
  uint64_t subject =
      row.kind == Row::Merge ? step.merges[row.index]->subject : 0;
  if ((row.isStep() || subject) && step.status == wire::Status::Done)
    m_document.goTo(row.step());
  if (subject)
    m_document.select({subject}, /*reveal=*/true);
  m_settingsPass = row.pass;
  showTimeline();
}

} // namespace irscope
