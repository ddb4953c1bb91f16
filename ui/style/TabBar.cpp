#include "ui/style/TabBar.h"

#include "ui/style/TextLine.h"

#include <QPainter>

namespace irscope {
namespace {

constexpr int kPadding = 12;

std::vector<Span> titleOf(const QTabBar &bar, int index, bool current) {
  std::vector<Span> spans{
      {bar.tabText(index), current ? theme().text : theme().mutedText,
       uiFont(13, current ? QFont::DemiBold : QFont::Normal)}};
  if (QVariantList count = bar.tabData(index).toList(); !count.isEmpty())
    spans.push_back({" " + count[0].toString(),
                     count[1].toBool() ? theme().removed : theme().faintText,
                     uiFont(12, QFont::DemiBold)});
  return spans;
}

} // namespace

TabBar::TabBar(const QString &name) {
  setObjectName(name);
  setExpanding(false);
  setUsesScrollButtons(false);
}

void TabBar::setCount(int tab, int count, bool alarms) {
  setTabData(tab, count ? QVariantList{count, alarms} : QVariant());
  setTabText(tab, tabText(tab)); // Measures the tab again.
}

QSize TabBar::tabSizeHint(int index) const {
  return {widthOf(titleOf(*this, index, true)) + 2 * kPadding, 39};
}

void TabBar::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  for (int index = 0; index < count(); ++index) {
    QRect box = tabRect(index).adjusted(kPadding, 0, -kPadding, 0);
    bool current = index == currentIndex();
    paintSpans(painter, box, titleOf(*this, index, current));
    int thickness = hasFocus() ? 4 : 2;
    if (current)
      painter.fillRect(box.x() - 4, height() - thickness, box.width() + 7,
                       thickness, theme().accent);
  }
}

} // namespace irscope
