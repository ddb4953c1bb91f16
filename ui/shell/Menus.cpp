#include "ui/shell/Menus.h"

#include "ui/document/Document.h"
#include "ui/shell/Files.h"
#include "ui/shell/Recent.h"
#include "ui/style/MenuText.h"
#include "ui/style/Theme.h"

#include <QDialog>

namespace irscope {
namespace {

constexpr char kSection[] = "section";

QString titleOf(const QAction &action, const QWidget *owner) {
  if (QVariant own = action.property(kSection); own.isValid())
    return own.toString();
  QString title;
  for (; title.isEmpty() && owner; owner = owner->parentWidget()) {
    if (qobject_cast<const QMenu *>(owner) ||
        qobject_cast<const QDialog *>(owner))
      return {};
    title = owner->property(kSection).toString();
  }
  return title;
}

} // namespace

void setSection(QObject *actionOrPanel, const QString &title) {
  actionOrPanel->setProperty(kSection, title);
}

std::vector<Section> sectionsOf(const QWidget &window) {
  std::vector<Section> sections{
      {"File"},   {"Copy"}, {"View"},     {"Step"},      {"Notes"},  {"Graph"},
      {"Colour"}, {"Zoom"}, {"Timeline"}, {"Inspector"}, {"Lessons"}};
  QSet<QAction *> seen;
  auto gather = [&](const QWidget *owner) {
    for (QAction *action : owner->actions()) {
      auto section =
          std::ranges::find(sections, titleOf(*action, owner), &Section::title);
      if (section == sections.end() || seen.contains(action) ||
          !action->isVisible() ||
          (action->text().isEmpty() && !action->isSeparator()))
        continue;
      seen << action;
      section->actions << action;
    }
  };
  gather(&window);
  std::ranges::for_each(window.findChildren<QWidget *>(), gather);
  std::erase_if(sections,
                [](const Section &each) { return each.actions.empty(); });
  return sections;
}

QMenu *makePassingMenu(QWidget *parent) {
  auto *menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  return menu;
}

void addRecentFiles(QMenu &menu, Document &document) {
  std::vector<wire::SourceT> sources = recentSources();
  if (sources.empty())
    return;
  menu.addSeparator();
  for (const wire::SourceT &source : sources) {
    Entry entry = entryFor(source);
    QString text =
        menuText(entry.tag + '/' + entry.title) + '\t' + menuText(entry.detail);
    menu.addAction(text, &document,
                   [&document, source] { openSource(document, source); })
        ->setFont(shapedFor(text, uiFont()));
  }
  menu.addSeparator();
  menu.addAction("Forget recent files", forgetSources);
}

} // namespace irscope
