#include "ui/findings/FindingCard.h"

#include "ui/parts/FindingText.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"
#include "ui/style/Icons.h"

#include <QKeyEvent>
#include <QPainter>

namespace irscope {

using namespace inspection;

namespace {

constexpr int kInset = 6, kHeader = 34, kIcon = 16;

struct Sign {
  const char *icon;
  QColor color;
};

Sign signOf(wire::Harm harm) {
  return harm == wire::Harm::Fault  ? Sign{"error", theme().removed}
         : harm == wire::Harm::Cost ? Sign{"warning", theme().changedText}
                                    : Sign{"note", theme().faintText};
}

} // namespace

FindingCard::FindingCard(Document &document,
                         std::shared_ptr<const wire::FindingGroupT> group)
    : m_document(document), m_group(std::move(group)),
      m_view(new FindingView(document, "finding")),
      m_repeats(new LinkList("findingRepeats")) {
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  QVBoxLayout *column = makeColumn(this, {kInset, kHeader, kInset, 10}, 4);
  column->addWidget(m_view);
  if (size_t count = m_group->findings.size(); count > 1) {
    QPushButton *more = makeButton(
        "findingMore", grouped(qint64(count) - 1) + " more like it", "flat");
    more->setCheckable(true);
    more->setFont(uiFont(12));
    connect(more, &QPushButton::toggled, this, &FindingCard::listRepeats);
    column->addWidget(more, 0, Qt::AlignLeft);
  }
  column->addWidget(m_repeats);
  m_repeats->setAccessibleName("Repeats");
  m_repeats->hide();
  showFinding(0);
  connect(&document, &Document::selectionChanged, this, [this] { update(); });
}

void FindingCard::showFinding(size_t index) {
  m_shown = index;
  m_view->set(finding(), finding().op);
  setAccessibleName(qt(severityOf(finding()) + ": " + finding().message));
}

void FindingCard::follow() {
  if (!finding().op)
    return;
  m_document.select({finding().op}, true);
  Advisor::of(m_document).highlight(finding());
}

void FindingCard::listRepeats(bool isOpen) {
  m_repeats->setVisible(isOpen);
  std::vector<Row> rows;
  size_t count = m_group->findings.size();
  for (size_t index = 0; isOpen && index < std::min(count, Rows::kMost);
       ++index)
    rows.push_back({.name = opName(m_document, m_group->findings[index]->op),
                    .action = [this, index] {
                      showFinding(index);
                      follow();
                    }});
  m_repeats->set(std::move(rows), isOpen ? count : 0);
}

void FindingCard::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  bool isCurrent = finding().op && finding().op == m_document.selection().op;
  painter.setPen(isCurrent || hasFocus() ? theme().accent : theme().border);
  painter.setBrush(theme().canvas);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

  auto [icon, color] = signOf(finding().harm);
  QRect line(kInset + kBleed, 8, width() - 2 * (kInset + kBleed), 20);
  paintIcon(painter, {line.x(), line.y() + 2, kIcon, kIcon}, icon, color);
  line = paintAtRight(
      painter, line.adjusted(kIcon + 6, 0, 0, 0),
      {qt(severityOf(finding())), color, uiFont(12, QFont::Medium)});
  paintSpans(
      painter, line,
      {{qt(headingOf(finding())), theme().text, uiFont(13, QFont::DemiBold)}});
}

void FindingCard::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton)
    follow();
}

void FindingCard::keyPressEvent(QKeyEvent *event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
    follow();
  else
    QWidget::keyPressEvent(event);
}

} // namespace irscope
