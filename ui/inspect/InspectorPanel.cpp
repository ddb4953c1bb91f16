#include "ui/inspect/InspectorPanel.h"

#include "ui/inspect/OpPage.h"
#include "ui/inspect/PageStack.h"
#include "ui/inspect/QuantPage.h"
#include "ui/inspect/TensorPage.h"
#include "ui/style/TabBar.h"

namespace irscope {

InspectorPanel::InspectorPanel(Document &document, QWidget *parent)
    : QWidget(parent), m_tabs(new TabBar("inspectorTabs")),
      m_pages(new PageStack(this, m_tabs, inspection::kMargin - 12)) {
  setObjectName("inspector");
  setMinimumWidth(300);
  addPage("Op", [this, &document](QWidget *stack) {
    return new inspection::OpPage(document, [this] { showTab(Tensor); }, stack);
  });
  addPage("Tensor", [this, &document](QWidget *) {
    return new inspection::TensorPage(document, [this](auto... choice) {
      quantPage().workOut(choice...);
      showTab(Quant);
    });
  });
  addPage("Quant", [&document](QWidget *) {
    return new inspection::QuantPage(document);
  });
}

void InspectorPanel::addPage(const QString &title, PageStack::Make make) {
  m_pages->add(title, std::move(make));
}

inspection::QuantPage &InspectorPanel::quantPage() const {
  return *static_cast<inspection::QuantPage *>(m_pages->page(Quant));
}

void InspectorPanel::showTab(Tab tab) { m_tabs->setCurrentIndex(tab); }

bool InspectorPanel::isSettled() const {
  auto *page = dynamic_cast<inspection::Page *>(m_pages->currentWidget());
  return !page || page->isSettled();
}

QSize InspectorPanel::sizeHint() const { return {400, 600}; }

} // namespace irscope
