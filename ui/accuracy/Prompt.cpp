#include "ui/accuracy/Prompt.h"

#include "ui/style/Controls.h"

#include <QProgressBar>

namespace irscope::accuracy {

using inspection::kMargin;

Prompt::Prompt()
    : m_text(new inspection::Paragraph("accuracyPrompt")),
      m_bar(new QProgressBar) {
  m_bar->setTextVisible(false);
  m_bar->setFixedHeight(4);
  m_bar->setAccessibleName("Progress");
  QHBoxLayout *row = makeRow(nullptr, {}, 6);
  row->addWidget(m_bar, 100);
  for (size_t index = 0; index < m_buttons.size(); ++index) {
    QPushButton *button = m_buttons[index] = makeButton("", "");
    button->setFont(uiFont(12));
    connect(button, &QPushButton::clicked, this, [this, index] {
      // A copy, since it may replace the content.
      std::function<void()>(m_content.offers[index].action)();
    });
    row->addWidget(button);
  }
  row->addStretch(1);
  QVBoxLayout *column = makeColumn(this, {kMargin, 12, kMargin, 0}, 6);
  column->addWidget(m_text);
  column->addLayout(row);
  set({});
}

void Prompt::set(Content content) {
  m_content = std::move(content);
  m_text->say(m_content.text);
  m_bar->setVisible(m_content.progress.has_value());
  if (m_content.progress) {
    m_bar->setRange(0, m_content.progress->second);
    m_bar->setValue(m_content.progress->first);
  }
  for (size_t index = 0; index < m_buttons.size(); ++index) {
    bool isUsed = index < m_content.offers.size();
    m_buttons[index]->setVisible(isUsed);
    m_buttons[index]->setObjectName(isUsed ? m_content.offers[index].name : "");
    m_buttons[index]->setText(isUsed ? m_content.offers[index].text : "");
  }
  setHidden(m_content.text.isEmpty());
}

} // namespace irscope::accuracy
