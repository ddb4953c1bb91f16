#include "ui/inspect/OriginSection.h"

namespace irscope::inspection {

OriginSection::OriginSection(Page &page)
    : Section("quantOrigin", "Where the scale came from"),
      m_marks(page.document().marks()),
      m_account(add(new AccountView(page.document(), "originAccount"))),
      m_query(page) {
  m_query.fades({this});
}

void OriginSection::ask(const wire::GetScaleOriginT &request) {
  m_query.ask<wire::ScaleOriginT>(
      request, [this](const auto &answer) { showOrigin(answer); });
}

void OriginSection::drop() {
  m_query.drop();
  hide();
  if (m_marks.highlight() == m_lit)
    m_marks.setHighlight({});
}

void OriginSection::showOrigin(const Answer<wire::ScaleOriginT> &answer) {
  const wire::ScaleOriginT *origin = answer.value.get();
  if (origin && origin->stages.empty())
    return drop();
  show();
  m_failure->say(answer.error);
  m_account->set(origin ? origin->stages : AccountView::Stages());
  setTitle(origin && origin->rule == "float" ? "Its scale"
                                             : "Where the scale came from");
  setNote(origin && origin->channel >= 0
              ? "channel " + QString::number(origin->channel)
              : "");
  m_lit = origin ? Highlight{origin->tensors, origin->ops, origin->cause,
                             origin->tag}
                 : Highlight();
  m_marks.setHighlight(m_lit);
}

} // namespace irscope::inspection
