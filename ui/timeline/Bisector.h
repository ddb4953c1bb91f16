#pragma once

#include "model/wire/Bisect_generated.h"

#include <QObject>

namespace irscope {

class Document;
class EngineThread;

/// Bisects the document's timeline in an engine of its own, and shows the step
/// and the tensor that it finds. What it found lasts as long as the timeline.
class Bisector : public QObject {
  Q_OBJECT
public:
  enum Stage { Idle, NeedsData, Waiting, Running, Finished };

  Bisector(Document &document, QObject *parent);

  /// Whether some step has changed the IR.
  bool isPossible() const;
  /// Goes on by itself once there is data, and the passes have run.
  void start();
  /// Cancels, and forgets what was found.
  void stop();
  void showCulprit();

  Stage stage() const { return m_stage; }
  /// What it is doing, has found, or failed at.
  const QString &text() const { return m_text; }
  /// Null unless it has finished without a fault.
  const std::shared_ptr<const wire::BisectionT> &found() const {
    return m_found;
  }

Q_SIGNALS:
  void changed();

private:
  void enter(Stage stage, const QString &text = {});
  void advance();
  void run();
  void pointAtCulprit();

  Document &m_document;
  EngineThread *m_engine = nullptr;
  Stage m_stage = Idle;
  QString m_text;
  std::shared_ptr<const wire::BisectionT> m_found;
  /// Tells the answer to the latest run from those to earlier ones.
  unsigned m_run = 0;
  /// The culprit's frame is on its way.
  bool m_isPointing = false;
};

} // namespace irscope
