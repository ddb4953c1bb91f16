#pragma once

#include <QWidget>

namespace irscope {

class Document;
class FindingsPanel;
class PageStack;
class TabBar;
class TimelinePanel;

/// The tabs at the left: the timeline, and the answers about its current step.
class SidePanel final : public QWidget {
public:
  enum Tab { Steps, Findings, Accuracy };

  SidePanel(Document &document, QWidget *parent);

  TimelinePanel *timeline() const { return m_timeline; }
  Tab tab() const;
  void showTab(Tab tab);
  /// Whether the tab on show has no request outstanding.
  bool isSettled() const;

private:
  TabBar *m_tabs;
  PageStack *m_pages;
  TimelinePanel *m_timeline;
  FindingsPanel *m_findings;
};

} // namespace irscope
