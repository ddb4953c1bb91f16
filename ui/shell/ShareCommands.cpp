#include "ui/shell/ShareCommands.h"

#include "ui/document/Document.h"
#include "ui/shell/Files.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Sharing.h"

namespace irscope {
namespace {

struct Format {
  const char *suffix, *kind;
};
constexpr Format kTflite{"tflite", "TFLite model"}, kMlir{"mlir", "MLIR text"};
constexpr Format kModels[] = {kTflite,
                              {"json", "TFLite model as JSON"},
                              kMlir,
                              {"mlirbc", "MLIR bytecode"}};
constexpr Format kPictures[] = {{"svg", "SVG picture"},
                                {"png", "PNG picture"},
                                {"pdf", "PDF picture"},
                                {"dot", "Graphviz graph"}};

} // namespace

QMenu *addShareCommands(QWidget *window, Document &document, Sharing &sharing) {
  auto *all = new QMenu(window), *exports = new QMenu("Export", window);
  auto addExport = [&](Format format,
                       std::function<void(const QString &)> save) {
    all->addAction(exports->addAction(
        QString("%1…\t.%2").arg(format.kind, format.suffix), window,
        [=, &document] {
          askToSave(document, window, format.kind, format.suffix, save);
        }));
  };
  for (Format format : kModels)
    addExport(format, std::bind_front(&Document::exportTo, &document));
  all->addSeparator();
  exports->addSeparator();
  for (Format format : kPictures)
    addExport(format, [&sharing, format](const QString &path) {
      sharing.savePicture(path, format.suffix);
    });
  addExport({"html", "Web page of every step"},
            std::bind_front(&Sharing::savePage, &sharing));
  setSection(exports->menuAction(), "File");
  window->addAction(exports->menuAction());

  auto add = [&](const char *section, const QString &text, QKeySequence key,
                 const QString &help, std::function<void()> run) {
    QAction *action = window->addAction(text, key, &sharing, run);
    action->setToolTip(help);
    setSection(action, section);
    all->addAction(action);
    return action;
  };
  all->addSeparator();
  for (const auto &[format, key] :
       {std::pair(kTflite, QKeySequence(Qt::CTRL | Qt::ALT | Qt::Key_S)),
        {kMlir, QKeySequence(Qt::CTRL | Qt::ALT | Qt::SHIFT | Qt::Key_S)}})
    add("File", QString("Save selection as .%1…").arg(format.suffix), key,
        "A small reproducer: the chosen ops alone, with their weights",
        [=, &document, &sharing] {
          if (sharing.hasOps())
            askToSave(document, window, format.kind, format.suffix,
                      std::bind_front(&Sharing::saveReproducer, &sharing),
                      "-part");
          else
            Q_EMIT document.failed(
                {.severity = wire::Severity::Error,
                 .message = "Select an op of this step first, or a group, or "
                            "show only part of the graph."});
        })
        ->setProperty("forSelection", true);

  all->addSeparator();
  QAction *copy = add("Copy", "Copy as IR", QKeySequence::Copy,
                      "The selected ops as a function, or else the whole graph",
                      std::bind_front(&Sharing::copyIr, &sharing));
  // A text or table that has the focus copies its own selection instead.
  copy->setShortcutContext(Qt::WidgetShortcut);
  copy->setProperty("forSelection", true);
  add("Copy", "Copy as image", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
      "The graph on show, in the light theme",
      std::bind_front(&Sharing::copyImage, &sharing));
  add("Copy", "Copy as command line", Qt::CTRL | Qt::ALT | Qt::Key_C,
      "Opens these files again with the same settings, step and selection",
      std::bind_front(&Sharing::copyCommandLine, &sharing));
  return all;
}

} // namespace irscope
