#include "ui/timeline/Bisector.h"

#include "model/wire/Verdicts.h"
#include "ui/document/Document.h"
#include "ui/document/Marks.h"

namespace irscope {

Bisector::Bisector(Document &document, QObject *parent)
    : QObject(parent), m_document(document) {
  connect(&document, &Document::opened, this, &Bisector::stop);
  connect(&document, &Document::timelineChanged, this, [this] {
    if (m_stage >= Running)
      stop();
  });
  for (auto signal : {&Document::sourceChanged, &Document::activityChanged,
                      &Document::frameChanged})
    connect(&document, signal, this, &Bisector::advance, Qt::QueuedConnection);
}

bool Bisector::isPossible() const {
  TimelinePtr timeline = m_document.timeline();
  return timeline && std::ranges::any_of(timeline->steps, [](const auto &step) {
           return step->changed;
         });
}

void Bisector::enter(Stage stage, const QString &text) {
  m_stage = stage;
  m_text = text;
  Q_EMIT changed();
}

void Bisector::start() {
  stop();
  enter(NeedsData, "Bisecting runs the model after each step, to find the "
                   "first that changes its results. It needs inputs.");
  advance();
}

void Bisector::stop() {
  if (m_stage == Running)
    m_engine->cancel();
  ++m_run;
  m_found.reset();
  m_isPointing = false;
  enter(Idle);
}

void Bisector::advance() {
  if (m_stage == NeedsData && !m_document.source().data.empty())
    enter(Waiting, "Waiting for the passes…");
  if (m_stage == Waiting && m_document.isSettled())
    run();
  if (m_isPointing && m_document.frame()->step == m_found->culprit->step)
    pointAtCulprit();
}

void Bisector::run() {
  if (!m_engine)
    m_engine = &m_document.jobEngine(this);
  enter(Running, "Bisecting…");
  auto report = [this, run = m_run](const wire::ProgressT &progress) {
    QString text = QString("Checking step %1, %2…")
                       .arg(progress.step)
                       .arg(QString::fromStdString(progress.pass));
    QMetaObject::invokeMethod(
        this,
        [this, run, text] {
          if (run == m_run && m_stage == Running)
            enter(Running, text);
        },
        Qt::QueuedConnection);
  };
  m_engine->run<wire::BisectionT>(
      [report](Engine &engine) {
        return engine.call<wire::BisectionT>(wire::BisectT(), report);
      },
      this,
      [this, run = m_run](const Answer<wire::BisectionT> &answer) {
        if (run != m_run)
          return;
        m_found = answer.value;
        enter(Finished, m_found ? QString::fromStdString(conclusionText(
                                      *m_document.timeline(), *m_found))
                                : "Cannot bisect: " + answer.error);
        showCulprit();
      });
}

void Bisector::showCulprit() {
  if (!m_found || !m_found->culprit)
    return;
  m_isPointing = true;
  m_document.setViewMode(ViewMode::Overlay);
  m_document.goTo(m_found->culprit->step);
  advance();
}

void Bisector::pointAtCulprit() {
  m_isPointing = false;
  wire::Port tensor = m_found->culprit->tensor;
  if (!tensor.op())
    return;
  m_document.select({tensor.op()}, /*reveal=*/true);
  m_document.marks().setHighlight(
      {.tensors = {tensor}, .cause = tensor.op(), .tag = "first to differ"});
}

} // namespace irscope
