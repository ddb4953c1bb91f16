#pragma once

#include "model/wire/Run_generated.h"
#include "ui/client/EngineThread.h"

#include <QStringDecoder>
#include <QTimer>

namespace irscope {

class Document;

/// One run of the document's current step. Deleting it ends the program.
///
/// Output is passed on at a pace that the window can show. Where the program is
/// faster, the oldest is left out.
class ProgramRun final : public QObject {
  Q_OBJECT
public:
  ProgramRun(Document &document, const std::string &entry, QObject *parent);

Q_SIGNALS:
  void printed(const QString &text);
  /// Comes after all of the output.
  void ended(const irscope::Answer<irscope::wire::ProgramReportT> &answer);

private:
  struct Backlog;

  void passOn();

  std::shared_ptr<Backlog> m_backlog;
  std::optional<Answer<wire::ProgramReportT>> m_answer;
  QStringDecoder m_decoder{QStringDecoder::Utf8};
  QTimer m_timer;
};

} // namespace irscope
