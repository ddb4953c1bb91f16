#pragma once

#include <QScrollArea>

#include <memory>

class QVBoxLayout;

namespace irscope {

class Document;
namespace inspection {
class Advisor;
class Paragraph;
} // namespace inspection

/// What is wrong or costly in the state on show.
class FindingsPanel : public QScrollArea {
  Q_OBJECT
public:
  explicit FindingsPanel(Document &document);

  /// Whether no request is outstanding.
  bool isSettled() const;

Q_SIGNALS:
  /// For its tab; harmless findings do not count.
  void counted(int faults, int costs);

protected:
  void showEvent(QShowEvent *event) override;

private:
  void refresh();
  void makeCards();

  Document &m_document;
  inspection::Advisor &m_advisor;
  inspection::Paragraph *m_status, *m_rest;
  QVBoxLayout *m_cards;
  /// The explanation that the cards show.
  std::shared_ptr<const void> m_shown;
};

} // namespace irscope
