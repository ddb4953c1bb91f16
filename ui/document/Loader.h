#pragma once

#include "ui/client/EngineThread.h"
#include "ui/document/Activity.h"
#include "ui/document/FileWatch.h"
#include "ui/document/FrameSource.h"

#include <QElapsedTimer>

namespace irscope {

/// Keeps a timeline and a frame in line with a source and a step, through the
/// engines: it reruns, hands long jobs to a second process, and reloads a file
/// that changes.
class Loader : public QObject {
  Q_OBJECT
public:
  Loader();

  void open(const wire::SourceT &source, wire::StepId step);
  /// Not while another source is being opened.
  bool takesEdits() const { return m_timeline && m_loading != Reason::Open; }
  void rerun(const wire::SourceT &source);
  void compare(const Comparison &comparison);
  void goTo(wire::StepId step);
  void cancel();
  void exportTo(const QString &path);

  const wire::SourceT &source() const { return m_source; }
  const TimelinePtr &timeline() const { return m_timeline; }
  const FramePtr &frame() const { return m_frame; }
  wire::StepId step() const;
  const Comparison &comparison() const { return m_comparison; }
  bool hasEarlierVersion() const { return !m_watch.earlierFiles().empty(); }
  const Activity &activity() const { return m_activity; }
  bool isSettled() const;

  EngineThread &engine() { return m_engine; }
  const EngineThread &engine() const { return m_engine; }
  EngineThread &backgroundEngine() { return m_background; }
  EngineThread &jobEngine(QObject *owner);

Q_SIGNALS:
  void opened();
  void reloaded();
  /// The source and the comparison are back at those of the timeline on show.
  void refused();
  /// What an engine must load to have the timeline on show.
  void replayable(const irscope::wire::LoadT &request);
  void sourceChanged();
  void comparisonChanged();
  void timelineChanged();
  void stepChanged();
  void frameChanged();
  void activityChanged();
  void exported(const QString &path);
  void failed(const irscope::wire::DiagnosticT &diagnostic);

private:
  /// Recover puts the engine back after a load that failed.
  enum class Reason { Open, FileChanged, Rerun, Recover };
  struct Loaded {
    TimelinePtr timeline;
    FramePtr frame;
  };

  wire::LoadT requestFor(const wire::SourceT &source,
                         unsigned runThrough) const;
  Engine::Report reporter(size_t fileCount);
  void load(const wire::SourceT &source, Reason reason, wire::StepId step);
  void accept(const wire::SourceT &source, Reason reason, const Loaded &loaded);
  void refuse(Reason reason, const wire::DiagnosticT &diagnostic);
  void reload();
  void setComparison(const Comparison &comparison);
  void runJob(unsigned step);
  void finishJob(unsigned step, const Answer<wire::TimelineT> &answer);
  void fetchFrame();
  void fetchAhead(wire::StepId from);
  void showFrame(const FramePtr &frame);
  void setActivity(const Activity &activity);
  void fail(const wire::DiagnosticT &diagnostic);

  /// What was asked for last, and what the timeline on show was made from.
  wire::SourceT m_source, m_loadedSource;
  Comparison m_comparison, m_loadedComparison;
  /// May lie beyond the steps that have run so far.
  wire::StepId m_wanted;
  TimelinePtr m_timeline;
  FramePtr m_frame;
  std::deque<wire::JobResultT> m_jobResults;
  Activity m_activity;
  std::optional<Reason> m_loading;
  bool m_isFetching = false, m_isJobRunning = false, m_isExporting = false;
  /// The frame on show, or on its way, is of another comparison.
  bool m_isFrameStale = false;
  QElapsedTimer m_loadingSince;
  FileWatch m_watch;
  std::optional<wire::LoadT> m_replay;

  /// Used on m_engine's thread only, so it is declared before it.
  FrameSource m_frames;
  EngineThread m_engine, m_background, m_jobs;
};

} // namespace irscope
