#include "ui/timeline/TimelinePanel.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"
#include "ui/timeline/BisectCard.h"
#include "ui/timeline/Bisector.h"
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
      m_viewOnly(new TextLine({{"View-only: read by general rules",
                                theme().changedText, uiFont(12)}})),
      m_columnTitle(new TextLine), m_scrubber(new Scrubber(document, this)),
      m_steps(new RowView(document, this)),
      m_bisector(new Bisector(document, this)),
      m_bisection(new BisectCard(document, *m_bisector, this)) {
  setMinimumWidth(220);
  m_steps->setObjectName("timeline");
  m_steps->setAccessibleName("Timeline");
  QVBoxLayout *column = makeColumn(this);
  column->addWidget(makeHeader());
  column->addWidget(m_scrubber);
  column->addWidget(m_bisection);
  column->addWidget(makeRule());
  QHBoxLayout *titles = makeRow(nullptr, {0, 3, 17, 0});
  titles->addWidget(m_columnTitle, 0, Qt::AlignRight);
  m_columnTitle->setObjectName("timelineColumn");
  column->addLayout(titles);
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
  connect(m_bisection, &BisectCard::dataWanted, this,
          &TimelinePanel::dataWanted);
  connect(m_bisector, &Bisector::changed, this, &TimelinePanel::showBisection);
  connect(m_steps, &RowView::rowClicked, this, &TimelinePanel::choose);
  connect(m_steps, &RowView::arrowClicked, this, [this](Row row) {
    m_expansion.toggle(row);
    if (row.kind == Row::Pass &&
        m_steps->rowModel().stepOf(row).tracing == wire::Tracing::Off)
      m_document.editSource([&](wire::SourceT &source) {
        if (!wire::isTraced(source, row.pass))
          source.tracedSteps.push_back(row.pass);
      });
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
  showBisection();
  showStep();
}

bool TimelinePanel::isSettled() const {
  return m_scrubber->isSettled() && m_bisector->stage() != Bisector::Waiting &&
         m_bisector->stage() != Bisector::Running;
}

QWidget *TimelinePanel::makeHeader() {
  QAction *bisect = addAction("Bisect: find the step that changes the results",
                              m_bisector, &Bisector::start);
  QPushButton *button = makeButton("bisect", "Bisect");
  button->setFixedHeight(24);
  button->setFont(uiFont(12));
  button->setToolTip("Find the first step that changes the model’s results");
  connect(button, &QPushButton::clicked, bisect, &QAction::trigger);
  auto update = [this, bisect, button] {
    bisect->setEnabled(m_bisector->isPossible());
    button->setVisible(bisect->isEnabled());
  };
  connect(&m_document, &Document::timelineChanged, this, update);

  auto *header = new QWidget;
  QVBoxLayout *column = makeColumn(header, {18, 10, 17, 8}, 6);
  column->addWidget(m_origin);
  column->addWidget(m_viewOnly);
  m_viewOnly->setObjectName("viewOnly");
  m_viewOnly->setToolTip(
      "Some ops are of dialects that irscope does not link. This state can be "
      "drawn and compared, but not run or exported.");
  m_viewOnly->hide();
  column->addWidget(button, 0, Qt::AlignLeft);
  update();
  return header;
}

void TimelinePanel::showBisection() {
  const auto &found = m_bisector->found();
  m_steps->setBisection(found);
  m_columnTitle->setSpans(
      {{found ? "results" : "ops", theme().faintText, uiFont(11)}});
  m_scrubber->setCulprit(found && found->culprit
                             ? std::optional(found->culprit->step)
                             : std::nullopt);
  shareRoom();
}

void TimelinePanel::resizeEvent(QResizeEvent *) { shareRoom(); }

/// Where room is short, the steps need it more than a pass's settings do.
void TimelinePanel::shareRoom() {
  constexpr int kRoomyHeight = 560;
  int card = m_bisection->isHidden() ? 0 : m_bisection->heightForWidth(width());
  if (m_settings)
    m_settings->setRowCount(height() - card < kRoomyHeight ? 2 : 4);
}

void TimelinePanel::showTimeline() {
  auto timeline = m_document.timeline();
  if (!timeline)
    return;
  m_origin->setSpans({{QString::fromStdString(timeline->origin),
                       theme().mutedText, uiFont(12)}});
  m_viewOnly->setVisible(timeline->steps[m_document.step().pass()]->viewOnly);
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
  shareRoom();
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
