#pragma once

#include "model/wire/Explain_generated.h"
#include "ui/document/Document.h"

#include <QTimer>

namespace irscope::inspection {

/// Keeps the findings of the step on show, for all panels of a document. They
/// are worked out on an engine of their own, once stepping has paused. A large
/// file that is only being looked at waits for want(), or for a selection.
class Advisor : public QObject {
  Q_OBJECT
public:
  static Advisor &of(Document &document);

  /// That of an earlier step while another is on its way; null at first, and
  /// after an error.
  const std::shared_ptr<const wire::ExplanationT> &explanation() const {
    return m_answer.value;
  }
  const QString &error() const { return m_answer.error; }
  bool isAsking() const { return m_isAwaited; }
  bool isSettled() const { return !m_isAwaited && !m_due.isActive(); }

  /// Somebody is looking for them.
  void want();
  /// Lights up the finding's cause and its other ops.
  void highlight(const wire::FindingT &finding);
  /// Edits the pipeline, and goes to its end if it grew.
  void accept(const wire::OfferT &offer);

Q_SIGNALS:
  void changed();

private:
  explicit Advisor(Document &document);
  void ask();

  Document &m_document;
  EngineThread &m_engine;
  QTimer m_due;
  Answer<wire::ExplanationT> m_answer;
  /// What the last request was about.
  SnapshotPtr m_snapshot;
  std::shared_ptr<const wire::TimelineT> m_timeline;
  bool m_isAwaited = false, m_goesToEnd = false;
  bool m_isWanted = false;
};

} // namespace irscope::inspection
