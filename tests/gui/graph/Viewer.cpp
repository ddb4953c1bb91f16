#include "tests/gui/graph/Viewer.h"

#include <QTest>

namespace irscope::test {

using namespace graph;

namespace {

QString nameOf(const Card &card) {
  if (card.family == wire::Family::Output)
    return "out";
  return card.group ? card.title : printable(card.op->name).section('/', -1);
}

QPointF headerOf(const Card &card) {
  return card.box.topLeft() + QPointF(30, 12);
}

} // namespace

Viewer::Viewer(const QString &program, const std::string &pipeline)
    : User({1280, 720}) {
  QFile file(folder.filePath("model.mlir"));
  require(file.open(QIODevice::WriteOnly) && file.write(program.toUtf8()) > 0 &&
              file.flush(),
          "the program cannot be written");
  wire::SourceT source;
  source.files = {file.fileName().toStdString()};
  source.pipeline = pipeline;
  document.open(source);
  settle();
  require(document.frame() != nullptr, "the program does not open");
  panel = window.findChild<GraphPanel *>();
  canvas = find<Canvas>("canvas");
  canvas->setFocus();
}

const Card &Viewer::card(const QString &name) const {
  auto found = std::ranges::find(scene().cards, name, nameOf);
  require(found != scene().cards.end(), "there is no card " + name);
  return *found;
}

QString Viewer::cards() const {
  std::multimap<double, QString> byTop;
  for (const Card &card : scene().cards)
    byTop.emplace(card.box.top(), nameOf(card));
  QStringList names;
  for (const auto &[top, name] : byTop)
    names << name;
  return names.join(", ");
}

QString Viewer::current() const {
  const Card *card = scene().find(canvas->emphasis().op);
  return card ? nameOf(*card) : "";
}

bool Viewer::isInSight(const QString &name) const {
  return canvas->camera().area().contains(card(name).box);
}

bool Viewer::isAllInSight() const {
  return canvas->camera().zoom >= kDetailZoom &&
         canvas->camera().area().contains(scene().bounds);
}

QString Viewer::legend() const {
  return find("legend")->accessibleDescription();
}

void Viewer::clickAt(QPointF point, bool twice) {
  require(canvas->camera().area().contains(point), "that is out of sight");
  QPoint at =
      canvas->mapTo(&window, canvas->camera().transform().map(point).toPoint());
  if (twice)
    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {}, at);
  else
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, at);
  settle();
}

void Viewer::clickCard(const QString &name, bool twice) {
  clickAt(headerOf(card(name)), twice);
}

void Viewer::keys(const QString &letters) {
  for (QChar letter : letters)
    press(Qt::Key(letter.toUpper().unicode()),
          letter.isUpper() ? Qt::ShiftModifier : Qt::NoModifier);
}

void Viewer::chooseOn(const QString &name, const QStringList &items) {
  QPoint at = canvas->camera().transform().map(headerOf(card(name))).toPoint();
  QContextMenuEvent event(QContextMenuEvent::Mouse, at,
                          canvas->mapToGlobal(at));
  QApplication::sendEvent(canvas, &event);
  for (const QString &item : items) {
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    require(menu, "no menu is open");
    QList<QAction *> actions = menu->actions();
    auto action = std::ranges::find_if(
        actions, [&](QAction *each) { return each->text().startsWith(item); });
    require(action != actions.end(), "the menu lacks " + item);
    QTest::mouseClick(menu, Qt::LeftButton, {},
                      menu->actionGeometry(*action).center());
    waitFor([&] { return QApplication::activePopupWidget() != menu; }, item);
  }
  settle();
}

void Viewer::search(const QString &text) {
  press(Qt::Key_F, Qt::ControlModifier);
  type(text);
  settle();
  press(Qt::Key_Return);
  waitFor([&] { return current() == text; }, text);
  settle();
}

} // namespace irscope::test
