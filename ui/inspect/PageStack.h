#pragma once

#include <QStackedWidget>

#include <functional>

class QTabBar;

namespace irscope {

/// The pages under a tab bar. Each is built when it is first needed, so that a
/// window opens sooner.
class PageStack final : public QStackedWidget {
public:
  /// Is given the stack, as the page's parent.
  using Make = std::function<QWidget *(QWidget *)>;

  /// Lays out `panel` as the tabs, this far from its left, above the pages.
  PageStack(QWidget *panel, QTabBar *tabs, int indent);

  void add(const QString &title, Make make);
  QWidget *page(int tab);

private:
  QTabBar *m_tabs;
  std::vector<std::pair<Make, QWidget *>> m_pages;
};

} // namespace irscope
