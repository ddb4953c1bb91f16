#pragma once

#include "model/wire/Compare_generated.h"
#include "ui/document/Document.h"

namespace irscope::accuracy {

using ReportPtr = std::shared_ptr<const wire::LossReportT>;

/// The output error after one pass; not a number where the state cannot run.
struct CoursePoint {
  unsigned pass;
  QString name;
  double sqnrDb, relativeDb;
};

/// Compares two steps on an engine of its own, with better and better reports,
/// and then measures the error along the timeline.
class LossJob : public QObject {
  Q_OBJECT
public:
  explicit LossJob(Document &document);

  /// Starts on these steps of the current timeline, or goes on with them.
  void run(wire::StepId from, wire::StepId step);
  /// Asks for no more, until run().
  void pause() { m_isPaused = true; }
  /// Ends the work; run() on the same steps then waits for restart().
  void cancel();
  void restart();
  void clear();

  bool isRunning() const { return m_isFinding || m_isPlotting; }
  bool isCancelled() const { return m_isCancelled; }
  wire::StepId step() const { return m_request.step; }
  /// Null until the first answer.
  const ReportPtr &report() const { return m_report; }
  const QString &failure() const { return m_failure; }
  const std::vector<CoursePoint> &course() const { return m_course; }
  /// The passes that the course will have.
  size_t courseLength() const { return m_passes.size(); }

  EngineThread &engine() { return m_engine; }

Q_SIGNALS:
  void changed();

private:
  void goOn();
  void find();
  void plot();

  Document &m_document;
  EngineThread &m_engine;
  std::shared_ptr<const wire::TimelineT> m_timeline;
  wire::FindLossT m_request;
  ReportPtr m_report;
  QString m_failure;
  std::vector<unsigned> m_passes;
  std::vector<CoursePoint> m_course;
  bool m_isFinding = false, m_isPlotting = false;
  bool m_isPaused = false, m_isCancelled = false;
};

} // namespace irscope::accuracy
