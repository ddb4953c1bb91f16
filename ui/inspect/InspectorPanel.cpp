#include "ui/inspect/InspectorPanel.h"

#include "ui/inspect/OpPage.h"
#include "ui/inspect/QuantPage.h"
#include "ui/inspect/TensorPage.h"
#include "ui/style/Controls.h"
#include "ui/style/TabBar.h"

#include <QStackedWidget>

namespace irscope {

InspectorPanel::InspectorPanel(Document &document, QWidget *parent)
    : QWidget(parent), m_tabs(new TabBar("inspectorTabs")),
      m_pages(new QStackedWidget) {
  setObjectName("inspector");
  setMinimumWidth(300);
  QHBoxLayout *tabRow = makeRow(nullptr, {inspection::kMargin - 12, 0, 0, 0});
  tabRow->addWidget(m_tabs);
  QVBoxLayout *column = makeColumn(this);
  column->addLayout(tabRow);
  column->addWidget(makeRule());
  column->addWidget(m_pages);

  addPage("Op", new inspection::OpPage(document, [this] { showTab(Tensor); }));
  m_quant = new inspection::QuantPage(document);
  addPage("Tensor",
          new inspection::TensorPage(document, [this](auto... choice) {
            m_quant->workOut(choice...);
            showTab(Quant);
          }));
  addPage("Quant", m_quant);
  connect(m_tabs, &QTabBar::currentChanged, m_pages,
          &QStackedWidget::setCurrentIndex);
}

void InspectorPanel::addPage(const QString &title, QWidget *page) {
  m_pages->addWidget(page);
  m_tabs->addTab(title);
}

void InspectorPanel::showTab(Tab tab) { m_tabs->setCurrentIndex(tab); }

bool InspectorPanel::isSettled() const {
  auto *page = dynamic_cast<inspection::Page *>(m_pages->currentWidget());
  return !page || page->isSettled();
}

QSize InspectorPanel::sizeHint() const { return {400, 600}; }

} // namespace irscope
