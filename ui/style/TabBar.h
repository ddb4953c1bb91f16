#pragma once

#include <QTabBar>

namespace irscope {

/// Words on the panel, with a line under the current one.
class TabBar : public QTabBar {
public:
  explicit TabBar(const QString &name);

  /// A number after a tab's title, in red when it alarms; 0 shows none.
  void setCount(int tab, int count, bool alarms);

protected:
  QSize tabSizeHint(int index) const override;
  void paintEvent(QPaintEvent *) override;
};

} // namespace irscope
