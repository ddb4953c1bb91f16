#include "ui/document/Loader.h"

#include "ui/document/Variants.h"

#include <QFileInfo>

namespace irscope {
namespace {

constexpr size_t kJobResultsKept = 16;
/// A newer load waits for one that it replaces, unless that has run this long:
/// ending it costs reading the files again.
constexpr int kPatienceMilliseconds = 2000;

FramePtr frameNear(FrameSource &frames, Engine &engine, wire::StepId wanted,
                   const Comparison &comparison, const wire::SourceT &source) {
  const wire::TimelineT &timeline = *frames.timeline();
  wire::StepId step = wire::clampStep(timeline, wanted);
  auto frame = frames.frame(engine, step, baseStep(comparison, timeline, step));
  giveTitles(*frame, comparison, source, timeline);
  return frame;
}

bool needsBaseline(const Comparison &comparison) {
  return comparison.kind == Comparison::Toggled ||
         comparison.kind == Comparison::EarlierVersion;
}

/// Keeps a step and a pin on their rewrites, whose numbers a rerun may change.
void carry(const TimelinePtr &from, const wire::TimelineT &to,
           wire::StepId &step, Comparison &comparison) {
  if (from)
    for (wire::StepId *each : {&step, &comparison.pinned})
      *each = wire::carryStep(*from, *each, to);
}

} // namespace

Loader::Loader() {
  connect(&m_watch, &FileWatch::changed, this, &Loader::reload);
}

void Loader::open(const wire::SourceT &source, wire::StepId step) {
  if (m_loading && !m_isExporting)
    m_engine.cancel();
  setComparison({});
  load(source, Reason::Open, step);
}

void Loader::rerun(const wire::SourceT &source) {
  if (!takesEdits())
    return;
  m_source = source;
  Q_EMIT sourceChanged();
  load(source, m_loading == Reason::FileChanged ? *m_loading : Reason::Rerun,
       m_wanted);
}

void Loader::reload() {
  if (!takesEdits())
    return;
  if (m_comparison.kind == Comparison::EarlierVersion && !hasEarlierVersion())
    setComparison({});
  load(m_source, Reason::FileChanged, m_wanted);
}

void Loader::compare(const Comparison &comparison) {
  if (comparison == m_comparison ||
      (comparison.kind == Comparison::EarlierVersion && !hasEarlierVersion()))
    return;
  bool reruns = needsBaseline(comparison) || needsBaseline(m_comparison);
  setComparison(comparison);
  if (!takesEdits())
    return;
  if (reruns)
    rerun(m_source);
  else
    fetchFrame();
}

void Loader::setComparison(const Comparison &comparison) {
  if (std::exchange(m_comparison, comparison) == comparison)
    return;
  m_isFrameStale = true;
  Q_EMIT comparisonChanged();
}

wire::LoadT Loader::requestFor(const wire::SourceT &source,
                               unsigned runThrough) const {
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(source);
  request.runThrough = runThrough;
  request.baseline = baselineFor(m_comparison, source, m_watch.earlierFiles());
  for (const wire::JobResultT &result : m_jobResults)
    request.jobResults.push_back(std::make_unique<wire::JobResultT>(result));
  return request;
}

Engine::Report Loader::reporter(size_t fileCount) {
  return [this, fileCount](const wire::ProgressT &progress) {
    QString name = QString::fromStdString(progress.pass);
    Activity activity{progress.step < fileCount || progress.isRecorded
                          ? "Reading " + QFileInfo(name).fileName()
                          : "Running " + name,
                      int(progress.done), int(progress.total)};
    QMetaObject::invokeMethod(
        this,
        [this, activity] {
          if (m_loading || m_isJobRunning)
            setActivity(activity);
        },
        Qt::QueuedConnection);
  };
}

void Loader::load(const wire::SourceT &source, Reason reason,
                  wire::StepId step) {
  if (std::exchange(m_isJobRunning, false))
    m_jobs.cancel();
  if (m_loading && !m_isExporting &&
      m_loadingSince.hasExpired(kPatienceMilliseconds))
    m_engine.cancel();
  m_loading = reason;
  m_loadingSince.start();
  m_isFrameStale = false;
  // A new file is shown before its passes are run.
  bool isOpening = reason == Reason::Open;
  wire::LoadT request = requestFor(source, isOpening ? 0 : UINT32_MAX);
  request.deferJobs = true;
  request.checkData = !isOpening;
  m_engine.run<Loaded>(
      [this, request, step, comparison = m_comparison,
       old = isOpening ? nullptr : m_timeline,
       report = reporter(source.files.size())](Engine &engine) mutable {
        TimelinePtr timeline = m_frames.load(engine, request, report);
        carry(old, *timeline, step, comparison);
        return Loaded{timeline, frameNear(m_frames, engine, step, comparison,
                                          *request.source)};
      },
      this,
      [this, source, reason, step](const Answer<Loaded> &answer) {
        m_loading.reset();
        if (!answer.value)
          return refuse(reason, answer.diagnostic);
        if (reason == Reason::Open)
          m_wanted = step;
        else
          carry(m_timeline, *answer.value->timeline, m_wanted, m_comparison);
        accept(source, reason, *answer.value);
      });
}

void Loader::refuse(Reason reason, const wire::DiagnosticT &diagnostic) {
  m_source = m_loadedSource;
  if (needsBaseline(m_comparison) || reason == Reason::Open)
    setComparison(reason == Reason::Recover ? Comparison()
                                            : m_loadedComparison);
  Q_EMIT refused();
  Q_EMIT sourceChanged();
  // A request that this one replaced may have left the engine elsewhere.
  if (m_timeline && reason != Reason::Recover)
    load(m_source, Reason::Recover, m_wanted);
  if (reason == Reason::Recover)
    return setActivity({});
  fail(diagnostic);
}

EngineThread &Loader::jobEngine(QObject *owner) {
  auto *engine = new EngineThread;
  engine->setParent(owner);
  if (m_replay)
    engine->follow(*m_replay);
  connect(this, &Loader::replayable, engine, &EngineThread::follow);
  return *engine;
}

void Loader::accept(const wire::SourceT &source, Reason reason,
                    const Loaded &loaded) {
  m_source = m_loadedSource = source;
  m_timeline = loaded.timeline;
  m_frame = loaded.frame;
  unsigned last = wire::lastTried(*m_timeline);
  wire::LoadT request = requestFor(source, last);
  if (reason == Reason::Open)
    request.baseline.reset();
  m_loadedComparison = reason == Reason::Open ? Comparison() : m_comparison;
  m_replay = std::move(request);
  m_background.follow(*m_replay);
  Q_EMIT replayable(*m_replay);
  m_watch.watch(source.files);
  m_watch.keep();

  wire::Status next = last + 1 < m_timeline->steps.size()
                          ? m_timeline->steps[last + 1]->status
                          : wire::Status::Done;
  if (reason == Reason::Open &&
      (next == wire::Status::Pending || !source.data.empty() || m_isFrameStale))
    load(source, Reason::Rerun, m_wanted);
  else if (next == wire::Status::Waiting)
    runJob(last + 1);
  else if (m_timeline->baselineNext == wire::Status::Waiting)
    runJob(m_timeline->baselineDone + 1);
  else
    setActivity({});

  if (reason == Reason::Open) {
    Q_EMIT opened();
    Q_EMIT sourceChanged();
  }
  Q_EMIT timelineChanged();
  Q_EMIT stepChanged();
  showFrame(loaded.frame);
  if (reason == Reason::FileChanged)
    Q_EMIT reloaded();
}

void Loader::runJob(unsigned step) {
  m_isJobRunning = true;
  setActivity(
      {"Running " + QString::fromStdString(m_timeline->steps[step]->pass)});
  m_jobs.run<wire::TimelineT>(
      [request = requestFor(m_source, step),
       report = reporter(m_source.files.size())](Engine &engine) {
        return engine.load(request, report);
      },
      this,
      [this, step](const auto &answer) {
        if (std::exchange(m_isJobRunning, false))
          finishJob(step, answer);
      });
}

void Loader::finishJob(unsigned step, const Answer<wire::TimelineT> &answer) {
  bool isNew = false;
  if (answer.value)
    for (const auto &result : answer.value->jobResults)
      if (std::ranges::count(m_jobResults, result->key,
                             &wire::JobResultT::key) == 0) {
        m_jobResults.push_back(*result);
        isNew = true;
      }
  while (m_jobResults.size() > kJobResultsKept)
    m_jobResults.pop_front();
  if (isNew)
    return load(m_source, Reason::Rerun, m_wanted);

  std::string message = answer.error.toStdString();
  if (answer.value)
    for (const auto &diagnostic : answer.value->diagnostics)
      if (diagnostic->step > 0 && diagnostic->severity == wire::Severity::Error)
        message = diagnostic->message;
  if (step <= wire::lastDone(*m_timeline)) {
    compare({});
    return fail({.severity = wire::Severity::Error,
                 .message = "the other side of the comparison stopped at " +
                            m_timeline->steps[step]->pass +
                            (message.empty() ? "" : ": " + message)});
  }
  auto timeline = std::make_shared<wire::TimelineT>(*m_timeline);
  markFailed(*timeline, step,
             message.empty() ? "its input changed while it ran" : message);
  m_timeline = timeline;
  setActivity({});
  Q_EMIT timelineChanged();
}

wire::StepId Loader::step() const {
  return m_timeline ? wire::clampStep(*m_timeline, m_wanted) : wire::StepId();
}

void Loader::goTo(wire::StepId to) {
  if (!m_timeline)
    return;
  wire::StepId from = step();
  m_wanted = wire::clampStep(*m_timeline, to);
  if (m_wanted == from)
    return;
  if (!m_loading)
    fetchFrame();
  Q_EMIT stepChanged();
}

void Loader::fetchFrame() {
  // One at a time, so that a held key shows frames and not only its last.
  if (m_loading || std::exchange(m_isFetching, true))
    return;
  m_isFrameStale = false;
  m_engine.run<FramePtr>(
      [this, wanted = step(), comparison = m_comparison,
       source = m_source](Engine &engine) {
        return frameNear(m_frames, engine, wanted, comparison, source);
      },
      this,
      [this](const Answer<FramePtr> &answer) {
        m_isFetching = false;
        if (answer.value)
          return showFrame(*answer.value);
        m_wanted = m_frame->step;
        Q_EMIT stepChanged();
        fail(answer.diagnostic);
      });
}

void Loader::showFrame(const FramePtr &frame) {
  wire::StepId from = std::exchange(m_frame, frame)->step;
  if (frame->step != step() || m_isFrameStale)
    fetchFrame();
  Q_EMIT frameChanged();
  fetchAhead(from);
}

/// Who has taken one step will likely take the next.
void Loader::fetchAhead(wire::StepId from) {
  for (int direction : {-1, 1}) {
    auto next = wire::nextChange(*m_timeline, step(), direction, true);
    if (isSettled() && next &&
        wire::nextChange(*m_timeline, from, direction, true) == step())
      m_engine.run<SnapshotPtr>(
          [this, ahead = *next, comparison = m_comparison](Engine &engine) {
            m_frames.snapshot(
                engine, baseStep(comparison, *m_frames.timeline(), ahead));
            return m_frames.snapshot(engine, ahead);
          },
          this, [](const auto &) {});
  }
}

void Loader::cancel() {
  if (m_isJobRunning)
    m_jobs.cancel();
  else
    m_engine.cancel();
}

void Loader::exportTo(const QString &path) {
  m_isExporting = true;
  setActivity({"Writing " + QFileInfo(path).fileName()});
  // A context of its own, since no later export may replace this one.
  auto *job = new QObject(this);
  m_engine.ask<wire::DoneT>(
      wire::ExportT{.step = step(), .path = path.toStdString()}, job,
      [this, job, path](const Answer<wire::DoneT> &answer) {
        job->deleteLater();
        m_isExporting = false;
        if (!answer.value)
          return fail(answer.diagnostic);
        setActivity({});
        Q_EMIT exported(path);
      });
}

bool Loader::isSettled() const {
  return !m_loading && !m_isFetching && !m_isJobRunning && !m_isExporting;
}

void Loader::setActivity(const Activity &activity) {
  m_activity = activity;
  Q_EMIT activityChanged();
}

void Loader::fail(const wire::DiagnosticT &diagnostic) {
  setActivity({});
  Q_EMIT failed(diagnostic);
}

} // namespace irscope
