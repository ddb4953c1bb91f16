#pragma once

#include "ui/parts/Advisor.h"
#include "ui/parts/Rows.h"

class QPushButton;

namespace irscope::inspection {

/// One finding: its sentence, a link to its cause, its fix, and any offer.
class FindingView : public QWidget {
public:
  /// Its parts are called `name` plus Message, Links, Fix and Offer.
  FindingView(Document &document, const QString &name);

  /// Links lead to the finding's ops, but for `here`.
  void set(const wire::FindingT &finding, uint64_t here);

private:
  Document &m_document;
  Paragraph *m_message;
  LinkList *m_links;
  Paragraph *m_fix;
  QPushButton *m_button;
  wire::OfferT m_offer;
};

/// The op's name in the frame on show; empty if it is not there.
QString opName(const Document &document, uint64_t op);

} // namespace irscope::inspection
