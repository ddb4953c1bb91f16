#include "ui/parts/FindingView.h"

#include "model/wire/Describe.h"
#include "ui/parts/FindingText.h"
#include "ui/parts/Subject.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

namespace irscope::inspection {

QString opName(const Document &document, uint64_t op) {
  FramePtr frame = document.frame();
  int index = frame && op ? wire::findOp(*frame->after, op) : -1;
  return index < 0 ? QString()
                   : qt(displayName(*frame->after, *frame->after->ops[index]));
}

FindingView::FindingView(Document &document, const QString &name)
    : m_document(document), m_message(new Paragraph(name + "Message")),
      m_links(new LinkList(name + "Links")), m_fix(new Paragraph(name + "Fix")),
      m_button(makeButton(name + "Offer", "")) {
  setObjectName(name);
  setLook(m_message, "");
  m_links->setAccessibleName("Ops that have a part in it");
  QVBoxLayout *column = makeColumn(this, {}, 2);
  QVBoxLayout *above = makeColumn(nullptr, {kBleed, 0, kBleed, 0});
  QVBoxLayout *below = makeColumn(nullptr, {kBleed, 2, kBleed, 0}, 8);
  above->addWidget(m_message);
  below->addWidget(m_fix);
  below->addWidget(m_button, 0, Qt::AlignLeft);
  column->addLayout(above);
  column->addWidget(m_links);
  column->addLayout(below);
  connect(m_button, &QPushButton::clicked, this, [this] {
    m_button->setEnabled(false);
    Advisor::of(m_document).accept(m_offer);
  });
}

void FindingView::set(const wire::FindingT &finding, uint64_t here) {
  m_message->say(qt(finding.message));
  std::vector<Row> links;
  for (const auto &[op, role] :
       {std::pair(finding.op, std::string("the op to change")),
        std::pair(finding.cause, finding.causeRole)})
    if (QString name = opName(m_document, op); op != here && !name.isEmpty())
      links.push_back({.name = name, .value = qt(role), .action = [this, op] {
                         m_document.select({op}, true);
                       }});
  m_links->setHidden(links.empty());
  m_links->set(std::move(links));

  QString advice = qt(adviceOf(finding));
  m_fix->say(finding.fix.empty() ? advice : "Fix: " + advice);
  m_button->setHidden(!finding.offer);
  m_button->setEnabled(true);
  if (finding.offer) {
    m_offer = *finding.offer;
    m_button->setText(m_offer.append.empty() ? "Switch it on"
                                             : "Add to the pipeline");
  }
}

} // namespace irscope::inspection
