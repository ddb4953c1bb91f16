#include "ui/inspect/PageStack.h"

#include "ui/style/Controls.h"

#include <QTabBar>

namespace irscope {

PageStack::PageStack(QWidget *panel, QTabBar *tabs, int indent)
    : QStackedWidget(panel), m_tabs(tabs) {
  QHBoxLayout *tabRow = makeRow(nullptr, {indent, 0, 0, 0});
  tabRow->addWidget(tabs);
  QVBoxLayout *column = makeColumn(panel);
  column->addLayout(tabRow);
  column->addWidget(makeRule());
  column->addWidget(this, 1);
  connect(tabs, &QTabBar::currentChanged, this, [this](int tab) {
    if (tab >= 0)
      setCurrentWidget(page(tab));
  });
}

void PageStack::add(const QString &title, Make make) {
  m_pages.emplace_back(std::move(make), nullptr);
  m_tabs->addTab(title);
}

QWidget *PageStack::page(int tab) {
  auto &[make, page] = m_pages.at(tab);
  if (!page) {
    page = make(this);
    addWidget(page);
  }
  return page;
}

} // namespace irscope
