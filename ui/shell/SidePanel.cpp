#include "ui/shell/SidePanel.h"

#include "ui/accuracy/AccuracyPanel.h"
#include "ui/findings/FindingsPanel.h"
#include "ui/inspect/PageStack.h"
#include "ui/shell/Files.h"
#include "ui/style/TabBar.h"
#include "ui/timeline/TimelinePanel.h"

namespace irscope {

SidePanel::SidePanel(Document &document, QWidget *parent)
    : QWidget(parent), m_tabs(new TabBar("sideTabs")),
      m_pages(new PageStack(this, m_tabs, 6)),
      m_timeline(new TimelinePanel(document, m_pages)),
      m_findings(new FindingsPanel(document)) {
  m_pages->add("Steps", [this](QWidget *) { return m_timeline; });
  m_pages->add("Findings", [this](QWidget *) { return m_findings; });
  // At once, since it counts the findings for its tab.
  m_pages->page(Findings);
  m_pages->add("Accuracy", [this, &document](QWidget *) {
    auto *accuracy = new AccuracyPanel(document);
    connect(accuracy, &AccuracyPanel::dataWanted, this,
            [this, &document] { askForData(document, window()); });
    return accuracy;
  });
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
    return static_cast<AccuracyPanel *>(m_pages->page(Accuracy))->isSettled();
  default:
    return m_timeline->isSettled();
  }
}

} // namespace irscope
