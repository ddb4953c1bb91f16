#pragma once

#include "ui/document/Marks.h"
#include "ui/inspect/AccountView.h"
#include "ui/parts/Page.h"

namespace irscope::inspection {

/// Where a tensor's scale came from. It lights up the tensors that share the
/// scale, and the op that set it.
class OriginSection : public Section {
public:
  explicit OriginSection(Page &page);

  void ask(const wire::GetScaleOriginT &request);
  /// Hides it, and puts its lights out.
  void drop();

private:
  void showOrigin(const Answer<wire::ScaleOriginT> &answer);

  Marks &m_marks;
  Highlight m_lit;
  AccountView *m_account;
  Paragraph *m_failure = add(new Paragraph("originFailure"));
  Query m_query;
};

} // namespace irscope::inspection
