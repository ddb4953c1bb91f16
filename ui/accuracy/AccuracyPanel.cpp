#include "ui/accuracy/AccuracyPanel.h"

#include "model/wire/Describe.h"
#include "ui/accuracy/Headline.h"
#include "ui/accuracy/ReportView.h"
#include "ui/accuracy/Wording.h"
#include "ui/document/Edits.h"
#include "ui/parts/Wording.h"

#include <QFileDialog>

namespace irscope {
namespace {

using namespace accuracy;
using inspection::capitalized;
using inspection::qt;

bool isQuantized(const wire::SnapshotT &snapshot) {
  return std::ranges::any_of(
      snapshot.types, [](const auto &type) { return type->channels > 0; });
}

/// Why the pipeline stopped; empty when it did not.
QString failureOf(const wire::TimelineT &timeline) {
  for (const auto &diagnostic : timeline.diagnostics)
    if (diagnostic->severity == wire::Severity::Error &&
        diagnostic->step < timeline.steps.size() &&
        timeline.steps[diagnostic->step]->status == wire::Status::Failed)
      return qt(timeline.steps[diagnostic->step]->pass +
                " failed: " + diagnostic->message + ".");
  return {};
}

} // namespace

AccuracyPanel::AccuracyPanel(Document &document)
    : Page(document, "accuracy"), m_job(document), m_prompt(new Prompt),
      m_view(new ReportView(document, m_job)) {
  append(m_prompt);
  append(m_view);
  connect(&m_job, &LossJob::changed, this, &AccuracyPanel::showJob);
  connect(m_view, &ReportView::fixChosen, this, &AccuracyPanel::tryFix);
  connect(&document, &Document::activityChanged, this,
          &AccuracyPanel::refreshSoon);
  connect(&document, &Document::opened, this,
          [this] { m_jump = std::max(m_jump, Jump::UnlessMoved); });
  connect(&document, &Document::sourceChanged, this, [this] {
    // A fix adds a step or takes one away, and the end should stay on show.
    if (m_job.report() && isVisible() &&
        m_job.step() == this->document().lastStep())
      m_jump = Jump::ToEnd;
    refreshSoon();
  });
  connect(&document, &Document::timelineChanged, this, [this] {
    m_job.clear();
    m_view->refresh(nullptr);
    if (std::exchange(m_painted, nullptr))
      this->document().marks().setHeat(nullptr);
  });
  m_view->refresh(nullptr);
}

bool AccuracyPanel::isSettled() const {
  return Page::isSettled() && !m_job.isRunning() && m_view->isSettled();
}

void AccuracyPanel::showEvent(QShowEvent *event) {
  if (!event->spontaneous())
    m_jump = Jump::UnlessMoved;
  Page::showEvent(event);
}

void AccuracyPanel::hideEvent(QHideEvent *event) {
  m_job.pause();
  Page::hideEvent(event);
}

wire::StepId AccuracyPanel::baseStep() const {
  const Comparison &comparison = document().comparison();
  return comparison.kind == Comparison::Pinned
             ? wire::clampStep(*document().timeline(), comparison.pinned)
             : wire::StepId();
}

/// Not to the last step that changes something, whose diff would fill the
/// graph.
void AccuracyPanel::goToEnd() {
  document().goTo({wire::lastDone(*document().timeline()), 0});
}

const AccuracyPanel::Attempt *AccuracyPanel::currentAttempt() const {
  for (const Attempt &attempt : std::views::reverse(m_attempts))
    if (isSameSource(attempt.source, document().source()))
      return &attempt;
  return nullptr;
}

Prompt::Offer AccuracyPanel::undoOffer() {
  return {"accuracyUndo", "Undo", [this] { document().undoStack().undo(); }};
}

Prompt::Offer AccuracyPanel::quantizeOffer() {
  return {"accuracyQuantize", "Quantize to int8", [this] {
            m_jump = Jump::ToEnd;
            document().editSource(
                [](wire::SourceT &source) { source.pipeline = "int8"; });
          }};
}

void AccuracyPanel::askForFloatModel() {
  auto *dialog =
      new QFileDialog(window(), "Choose the float model",
                      QFileInfo(qt(document().source().files[0])).path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this](const QString &path) {
            document().editSource([&](wire::SourceT &source) {
              source.files.insert(source.files.begin(), path.toStdString());
            });
          });
  dialog->open();
}

std::optional<AccuracyPanel::Content> AccuracyPanel::need() {
  if (!document().timeline())
    return Content{"Open a model to see where it loses accuracy."};
  if (!document().isSettled())
    return Content{"Waiting for the passes…"};
  if (document().source().data.empty())
    return Content{
        "Finding lost accuracy takes sample inputs, best those that the model "
        "will really see.",
        {{"accuracyData", "Choose data…", [this] { Q_EMIT dataWanted(); }},
         {"accuracyRandom", "Use random", [this] {
            document().editSource(
                [](wire::SourceT &source) { source.data = "random"; });
          }}}};
  if (QString failure = failureOf(*document().timeline());
      !failure.isEmpty() &&
      (currentAttempt() || document().lastStep() == wire::StepId()))
    return currentAttempt() ? Content{failure, {undoOffer()}}
                            : Content{failure};
  if (document().timeline()->steps.size() > 1)
    return std::nullopt;
  if (isQuantized(*document().frame()->after))
    return Content{"This model is quantized. To see what that lost, it needs "
                   "the float model beside it.",
                   {{"accuracyFloatModel", "Choose the float model…",
                     [this] { askForFloatModel(); }}}};
  return Content{"There is no quantized state to compare this model with.",
                 {quantizeOffer()}};
}

void AccuracyPanel::refresh() {
  if (std::optional<Content> missing = need()) {
    // Between two frames of one timeline, what is on show still holds.
    if (document().isSettled() || !m_job.report())
      m_prompt->set(std::move(*missing));
    return;
  }
  const wire::TimelineT &timeline = *document().timeline();
  wire::StepId from = baseStep(), last = document().lastStep(),
               step = wire::earliestTwin(timeline, document().step());
  bool isAtBase = step == wire::earliestTwin(timeline, from);
  if (Jump jump = std::exchange(m_jump, Jump::None);
      jump == Jump::ToEnd || (jump == Jump::UnlessMoved && isAtBase)) {
    goToEnd();
    isAtBase = true;
  }
  m_job.run(from, isAtBase ? last : step);
}

AccuracyPanel::Content AccuracyPanel::status() {
  const ReportPtr &report = m_job.report();
  if (!m_job.failure().isEmpty())
    return {"Cannot compare: " + m_job.failure() + "."};
  if (m_job.isCancelled())
    return {"Stopped before the end.",
            {{"accuracyRestart", "Start again", [this] { m_job.restart(); }}}};
  if (m_job.isRunning()) {
    Content work{"Running both states…",
                 {{"accuracyCancel", "Cancel", [this] { m_job.cancel(); }}},
                 std::pair(0, 0)};
    if (report) {
      work.text = report->isDone ? "Measuring each step…"
                                 : capitalized(qt(report->activity)) + "…";
      work.progress =
          report->isDone
              ? std::pair<int, int>(m_job.course().size(), m_job.courseLength())
              : std::pair<int, int>(report->done, report->total);
    }
    return work;
  }
  if (m_job.step() != document().lastStep())
    return {"Later steps change the model further.",
            {{"accuracyToEnd", "Go to the last step", [this] { goToEnd(); }}}};
  if (const Attempt *attempt = currentAttempt())
    return {"Before and after “" + attempt->label + "”.", {undoOffer()}};
  if (document().source().pipeline == "float" &&
      !isQuantized(*document().frame()->after))
    return {"Nothing is quantized yet.", {quantizeOffer()}};
  return {};
}

void AccuracyPanel::showJob() {
  m_prompt->set(status());
  const Attempt *attempt = currentAttempt();
  m_view->refresh(attempt && m_job.step() == document().lastStep()
                      ? attempt->before.get()
                      : nullptr);
  const ReportPtr &report = m_job.report();
  if (!report)
    return;
  // Steps that change nothing show the same state.
  wire::StepId step = document().step();
  if (wire::earliestTwin(*document().timeline(), step) != m_job.step())
    step = m_job.step();
  Marks &marks = document().marks();
  if (std::exchange(m_painted, report) != report || !marks.heat() ||
      marks.heat()->step != step)
    marks.setHeat(heatOf(*report, step));
}

void AccuracyPanel::tryFix(const wire::SuggestedFixT &fix) {
  ReportPtr report = m_job.report();
  if (!report || !document().isSettled())
    return;
  m_jump = Jump::ToEnd;
  document().editSource([&](wire::SourceT &source) {
    addFix(source, *report, fix);
    source.options.clear();
    m_attempts.push_back({qt(fix.label), source, report});
  });
}

} // namespace irscope
