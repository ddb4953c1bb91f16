#include "ui/findings/FindingsPanel.h"

#include "ui/findings/FindingCard.h"
#include "ui/parts/FindingText.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

namespace irscope {

using namespace inspection;

namespace {

constexpr size_t kMostCards = 60;

} // namespace

FindingsPanel::FindingsPanel(Document &document)
    : m_document(document), m_advisor(Advisor::of(document)),
      m_status(new Paragraph("findingsStatus")),
      m_rest(new Paragraph("findingsRest")),
      m_cards(makeColumn(nullptr, {}, 8)) {
  setObjectName("findingsPanel");
  setLook(this, "bare");
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto *content = new QWidget;
  QVBoxLayout *column = makeColumn(content, {10, 10, 10, 10}, 8);
  m_status->setContentsMargins(4, 0, 4, 0);
  column->addWidget(m_status);
  column->addLayout(m_cards);
  column->addWidget(m_rest);
  column->addStretch(1);
  setWidget(content);
  content->setAutoFillBackground(false);
  connect(&m_advisor, &Advisor::changed, this, &FindingsPanel::refresh);
  refresh();
}

bool FindingsPanel::isSettled() const { return m_advisor.isSettled(); }

void FindingsPanel::showEvent(QShowEvent *event) {
  QScrollArea::showEvent(event);
  m_advisor.want();
}

void FindingsPanel::refresh() {
  const auto &explanation = m_advisor.explanation();
  if (explanation != m_shown)
    makeCards();
  if (!explanation) {
    m_status->say(m_advisor.isAsking() || m_advisor.error().isEmpty()
                      ? (m_document.frame() ? "Looking…" : "")
                      : m_advisor.error());
    Q_EMIT counted(0, 0);
    return;
  }
  auto count = [&](wire::Harm harm) {
    return int(
        std::ranges::count_if(explanation->groups, [&](const auto &group) {
          return group->findings.front()->harm == harm;
        }));
  };
  int faults = count(wire::Harm::Fault), costs = count(wire::Harm::Cost);
  m_status->say(
      m_advisor.isAsking()
          ? "Looking…"
          : joined({qt(summaryOf(*explanation)), qt(explanation->note)}, " "));
  Q_EMIT counted(faults, costs);
}

void FindingsPanel::makeCards() {
  while (std::unique_ptr<QLayoutItem> item{m_cards->takeAt(0)})
    delete item->widget();
  const auto &explanation = m_advisor.explanation();
  m_shown = explanation;
  size_t count = explanation ? explanation->groups.size() : 0;
  for (size_t index = 0; index < std::min(count, kMostCards); ++index) {
    auto *card = new FindingCard(
        m_document, {explanation, explanation->groups[index].get()});
    m_cards->addWidget(card);
    card->show();
  }
  m_rest->say(count > kMostCards ? grouped(qint64(count - kMostCards)) +
                                       " more are listed by irscope explain."
                                 : "");
}

} // namespace irscope
