#include "ui/workspace/Headings.h"

#include "ui/style/TextLine.h"

#include <QAbstractTextDocumentLayout>
#include <QCoreApplication>
#include <QScrollArea>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextEdit>

namespace irscope {
namespace {

constexpr int kRoomAbove = 8, kDeepestLayout = 8;

struct Heading {
  std::string text;
  /// The scroll position that puts it at the top.
  int position;
};

QScrollArea *pageOf(const QWidget &panel) {
  for (QScrollArea *area : panel.findChildren<QScrollArea *>())
    if (area->isVisibleTo(&panel) && area->widget())
      return area;
  return nullptr;
}

/// Lines of text, and the bold paragraphs of longer texts.
std::vector<Heading> headingsOf(const QScrollArea &page) {
  std::vector<Heading> headings;
  for (const QWidget *widget : page.widget()->findChildren<QWidget *>()) {
    if (!widget->isVisibleTo(&page))
      continue;
    auto add = [&](const QString &text, int y) {
      if (!text.isEmpty())
        headings.push_back(
            {text.toStdString(),
             widget->mapTo(page.widget(), QPoint(0, y)).y() - kRoomAbove});
    };
    if (dynamic_cast<const TextLine *>(widget))
      add(widget->accessibleName(), 0);
    const auto *text = qobject_cast<const QTextEdit *>(widget);
    if (!text)
      continue;
    const QTextDocument &document = *text->document();
    for (QTextBlock block = document.begin(); block.isValid();
         block = block.next())
      if (!block.text().isEmpty() &&
          block.begin().fragment().charFormat().fontWeight() > QFont::Normal)
        add(block.text(),
            int(document.documentLayout()->blockBoundingRect(block).top()));
  }
  return headings;
}

} // namespace

std::string headingAtTop(const QWidget &panel) {
  const QScrollArea *page = pageOf(panel);
  if (!page)
    return {};
  const QScrollBar &bar = *page->verticalScrollBar();
  auto distance = [&](const Heading &heading) {
    // Near the end, only a heading below the edge brings the end back.
    if (bar.value() == bar.maximum() && heading.position < bar.value())
      return bar.value() - heading.position + page->height();
    return std::abs(heading.position - bar.value());
  };
  Heading nearest{"", 0};
  for (const Heading &heading : headingsOf(*page))
    if (distance(heading) < distance(nearest))
      nearest = heading;
  return nearest.text;
}

void scrollToHeading(QWidget &panel, const std::string &heading) {
  QScrollArea *page = pageOf(panel);
  if (!page)
    return;
  std::vector<Heading> headings = headingsOf(*page);
  auto found = std::ranges::find(headings, heading, &Heading::text);
  page->verticalScrollBar()->setValue(
      found == headings.end() ? 0 : found->position);
}

void finishLayouts() {
  for (int depth = 0; depth < kDeepestLayout; ++depth)
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

} // namespace irscope
