#include "ui/timeline/ToolActions.h"

#include "ui/document/Document.h"

#include <QAction>
#include <QFileDialog>

namespace irscope {

void addToolActions(Document &document, QWidget &panel) {
  auto useTool = [&document](const QString &path) {
    document.editSource([&](wire::SourceT &source) {
      source.optTool = path.toStdString();
      if (!path.isEmpty() && source.pipeline.empty())
        source.pipeline = document.timeline()->offeredPipeline;
    });
  };
  QAction *choose = panel.addAction(
      "Run passes with your own opt tool…", &panel, [&panel, useTool] {
        auto *dialog =
            new QFileDialog(panel.window(), "Choose an *-opt program");
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        QObject::connect(dialog, &QFileDialog::fileSelected, &panel, useTool);
        dialog->open();
      });
  choose->setObjectName("chooseTool");
  QAction *forget = panel.addAction("Run passes with irscope again", &panel,
                                    [useTool] { useTool({}); });
  forget->setObjectName("forgetTool");
  auto update = [&document, choose, forget] {
    choose->setEnabled(document.timeline() != nullptr);
    forget->setEnabled(!document.source().optTool.empty());
  };
  QObject::connect(&document, &Document::sourceChanged, &panel, update);
  update();
}

} // namespace irscope
