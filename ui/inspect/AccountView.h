#pragma once

#include "model/wire/Scales_generated.h"
#include "ui/document/Document.h"

#include <QTextBrowser>

#include <span>

namespace irscope::inspection {

/// Stages of an explanation: words, whose tensors and steps are links, over
/// their arithmetic. It is as tall as its text, which is never read as markup.
class AccountView : public QTextBrowser {
public:
  using Stages = std::span<const std::unique_ptr<wire::StageT>>;

  AccountView(Document &document, const QString &name);

  /// Titles count on from `firstNumber`, unless that is 0.
  void set(Stages stages, int firstNumber = 0);

protected:
  void resizeEvent(QResizeEvent *event) override;

private:
  void write();
  void writeWords(QTextCursor &cursor, const wire::StageT &stage);
  void fitHeight();
  void follow(const QUrl &link);

  Document &m_document;
  std::vector<wire::StageT> m_stages;
  std::vector<wire::PhraseT> m_links;
  int m_firstNumber = 0;
};

} // namespace irscope::inspection
