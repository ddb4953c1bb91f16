#include "ui/accuracy/CauseCard.h"

#include "ui/accuracy/Wording.h"
#include "ui/parts/Wording.h"
#include "ui/style/Controls.h"

#include <QKeyEvent>
#include <QPainter>

namespace irscope::accuracy {
namespace {

using inspection::qt;

constexpr int kInset = 10, kHeader = 52;

} // namespace

CauseCard::CauseCard(size_t rank)
    : m_rank(rank), m_message(new inspection::Paragraph("causeMessage")),
      m_grid(new QGridLayout) {
  setObjectName("cause" + QString::number(rank + 1));
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  m_grid->setSpacing(6);
  QVBoxLayout *column = makeColumn(this, {kInset, kHeader, kInset, 8}, 8);
  column->addWidget(m_message);
  column->addLayout(m_grid);
}

void CauseCard::set(ReportPtr report, bool isOpen) {
  m_report = std::move(report);
  m_isOpen = isOpen;
  m_message->say(isOpen ? qt(cause().message) : "");
  const auto &fixes = cause().fixes;
  for (size_t index = m_buttons.size(); index < fixes.size(); ++index) {
    QPushButton *button = makeButton("fix" + QString::number(index + 1), "",
                                     index ? "" : "primary");
    button->setFont(uiFont(12));
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this,
            [this, index] { Q_EMIT fixChosen(index); });
    // The best has a row of its own.
    m_grid->addWidget(button, int(index + 1) / 2, index ? (index + 1) % 2 : 0,
                      1, index ? 1 : 2);
    m_buttons.push_back(button);
  }
  for (size_t index = 0; index < m_buttons.size(); ++index) {
    m_buttons[index]->setVisible(isOpen && index < fixes.size());
    if (index >= fixes.size())
      continue;
    m_buttons[index]->setText(qt(fixes[index]->label));
    QStringList options;
    for (const std::string &entry : fixes[index]->entries)
      options << qt("--fix " + entry);
    m_buttons[index]->setToolTip(options.empty() ? ""
                                                 : plainTip(options.join(' ')));
  }
  setToolTip(plainTip(qt(cause().tensor->title)));
  setAccessibleName(qt(cause().tensor->title) + ", " + effectText(cause()));
  update();
}

void CauseCard::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(m_isOpen || hasFocus() ? theme().accent : theme().border);
  painter.setBrush(theme().canvas);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

  QRect line(kInset, 6, width() - 2 * kInset, 20);
  paintSpans(
      painter, line,
      {{QString::number(m_rank + 1) + "  ", theme().faintText},
       {qt(cause().tensor->title), theme().text, uiFont(13, QFont::DemiBold)}},
      Qt::ElideMiddle);
  paintSpans(painter, line.translated(0, 18),
             {{effectText(cause()), theme().mutedText, uiFont(12)}});
  QRectF bar(kInset, 45, line.width(), 3);
  painter.fillRect(bar, theme().hover);
  bar.setWidth(bar.width() * cause().share);
  painter.fillRect(bar, theme().spot);
}

void CauseCard::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton)
    Q_EMIT chosen();
}

void CauseCard::keyPressEvent(QKeyEvent *event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
    Q_EMIT chosen();
  else
    QWidget::keyPressEvent(event);
}

} // namespace irscope::accuracy
