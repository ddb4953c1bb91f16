#include "ui/shell/SidePanel.h"

#include "ui/accuracy/AccuracyPanel.h"
#include "ui/findings/FindingsPanel.h"
#include "ui/shell/Files.h"
#include "ui/style/Controls.h"
#include "ui/style/TabBar.h"
#include "ui/timeline/TimelinePanel.h"

#include <QStackedWidget>

namespace irscope {

SidePanel::SidePanel(Document &document, QWidget *parent)
    : QWidget(parent), m_tabs(new TabBar("sideTabs")),
      m_pages(new QStackedWidget), m_timeline(new TimelinePanel(document)),
      m_findings(new FindingsPanel(document)),
      m_accuracy(new AccuracyPanel(document)) {
  QHBoxLayout *tabRow = makeRow(nullptr, {6, 0, 0, 0});
  tabRow->addWidget(m_tabs);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(tabRow);
  column->addWidget(makeRule());
  column->addWidget(m_pages, 1);

  for (const auto &[title, page] :
       {std::pair<QString, QWidget *>{"Steps", m_timeline},
        {"Findings", m_findings},
        {"Accuracy", m_accuracy}}) {
    m_tabs->addTab(title);
    m_pages->addWidget(page);
  }
  connect(m_tabs, &QTabBar::currentChanged, m_pages,
          &QStackedWidget::setCurrentIndex);
  connect(m_accuracy, &AccuracyPanel::dataWanted, this,
          [this, &document] { askForData(document, window()); });
  connect(m_findings, &FindingsPanel::counted, this,
          [this](int faults, int costs) {
            m_tabs->setCount(Findings, faults + costs, faults > 0);
          });
}

SidePanel::Tab SidePanel::tab() const { return Tab(m_tabs->currentIndex()); }

void SidePanel::showTab(Tab tab) { m_tabs->setCurrentIndex(tab); }

bool SidePanel::isSettled() const {
  switch (tab()) {
  case Findings:
    return m_findings->isSettled();
  case Accuracy:
    return m_accuracy->isSettled();
  default:
    return m_timeline->isSettled();
  }
}

} // namespace irscope
