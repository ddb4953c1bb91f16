#include "ui/shell/Files.h"

#include "model/data/ImageFolder.h"
#include "model/source/Companions.h"
#include "model/wire/Describe.h"
#include "model/wire/Steps.h"
#include "ui/document/Document.h"
#include "ui/shell/ImageForm.h"
#include "ui/workspace/Notebook.h"
#include "ui/workspace/Temporary.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QCoreApplication>
#include <QFileDialog>

#include <filesystem>

namespace irscope {
namespace {

QFileInfo firstFile(const Document &document) {
  const auto &files = document.source().files;
  return QFileInfo(files.empty() ? "./" : QString::fromStdString(files[0]));
}

/// Open takes a SavedModel's folder, where it would enter any other.
struct FileDialog final : QFileDialog {
  using QFileDialog::QFileDialog;

  void accept() override {
    QStringList paths = selectedFiles();
    auto isModel = [](const QString &path) {
      return QFileInfo(path).isFile() ||
             !savedModelIn(path.toStdString()).empty();
    };
    if (fileMode() != ExistingFiles || paths.isEmpty() ||
        !std::ranges::all_of(paths, isModel))
      return QFileDialog::accept();
    Q_EMIT filesSelected(paths);
    QDialog::accept(); // NOLINT(bugprone-parent-virtual-call)
  }
};

/// A SavedModel goes by its folder's name.
std::string modelPath(const QString &path) {
  std::string folder = QFileInfo(path).path().toStdString();
  return savedModelIn(folder) == path.toStdString() ? folder
                                                    : path.toStdString();
}

/// Not one of irscope's own, where a saved file would be lost.
QString usualFolder(const Document &document) {
  QFileInfo file = firstFile(document);
  if (isBundled(file.absoluteFilePath()))
    return QDir::homePath();
  return isTemporary(file.absoluteFilePath()) ? QDir::currentPath()
                                              : file.absolutePath();
}

QFileDialog *makeDialog(const Document &document, QWidget *window,
                        const QString &title, const QString &filter) {
  auto *dialog = new FileDialog(window, title, usualFolder(document), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

} // namespace

QString bundledPath(const QString &name) {
  return QDir::cleanPath(QCoreApplication::applicationDirPath() +
                         "/../share/irscope/" + name);
}

bool isBundled(const QString &path) {
  return path.startsWith(bundledPath("") + '/');
}

void openSource(Document &document, const wire::SourceT &source) {
  auto workspace = std::ranges::find_if(source.files, isWorkspacePath);
  if (workspace == source.files.end())
    document.open(source);
  else if (source.files.size() > 1)
    Q_EMIT document.failed(
        {.severity = wire::Severity::Error,
         .message = "a workspace names its own files; open it alone",
         .file = *workspace});
  else
    Notebook::of(document).open(QString::fromStdString(*workspace));
}

void openPaths(Document &document, const QStringList &paths) {
  wire::SourceT source;
  for (const QString &path : paths)
    if (path.endsWith(".npz", Qt::CaseInsensitive) ||
        path.endsWith(".npy", Qt::CaseInsensitive))
      source.data = path.toStdString();
    else
      source.files.push_back(modelPath(path));
  if (!source.files.empty())
    openSource(document, source);
  else if (document.timeline())
    setData(document, QString::fromStdString(source.data));
  else
    Q_EMIT document.failed(
        {.severity = wire::Severity::Error,
         .message = "this is data for a model; open the model first",
         .file = source.data});
}

void openExample(Document &document) {
  QString stem = bundledPath("examples/tiny_cnn");
  wire::SourceT source;
  source.files = {(stem + ".pb").toStdString()};
  source.data = (stem + ".npz").toStdString();
  source.pipeline = "int8";
  document.open(source);
}

void setData(Document &document, const QString &data) {
  document.editSource([&](wire::SourceT &source) {
    source.data = data.toStdString();
    if (!holdsImages(source.data))
      source.resize = source.mean = source.scale = "";
  });
}

QString fileNames(const wire::SourceT &source) {
  QStringList names;
  for (const std::string &file : source.files)
    names
        << QFileInfo(QDir::cleanPath(QString::fromStdString(file))).fileName();
  return names.join(", ");
}

void askToOpen(Document &document, QWidget *window) {
  QFileDialog *dialog =
      makeDialog(document, window, "Open a model, or several to compare",
                 "Models, dumps and workspaces (*.tflite *.lite *.json *.pb "
                 "*.pbtxt *.mlir "
                 "*.mlirbc *.irscope *.txt *.log *.xz);;All files (*)");
  dialog->setFileMode(QFileDialog::ExistingFiles);
  QObject::connect(
      dialog, &QFileDialog::filesSelected, window,
      [&document](const QStringList &paths) { openPaths(document, paths); });
  dialog->open();
}

void askToOpenFolder(Document &document, QWidget *window) {
  QFileDialog *dialog = makeDialog(
      document, window, "Open a dump’s or a SavedModel’s folder", {});
  dialog->setFileMode(QFileDialog::Directory);
  QObject::connect(
      dialog, &QFileDialog::fileSelected, window,
      [&document](const QString &path) { openPaths(document, {path}); });
  dialog->open();
}

void askForData(Document &document, QWidget *window) {
  QFileDialog *dialog = makeDialog(document, window, "Choose sample inputs",
                                   "NumPy arrays (*.npz *.npy);;All files (*)");
  dialog->setFileMode(QFileDialog::ExistingFile);
  QObject::connect(
      dialog, &QFileDialog::fileSelected, window,
      [&document](const QString &path) { setData(document, path); });
  dialog->open();
}

void askForImages(Document &document, QWidget *window) {
  QFileDialog *dialog =
      makeDialog(document, window, "Choose a folder of images", {});
  dialog->setFileMode(QFileDialog::Directory);
  // Queued, so that the form opens once this dialog has closed.
  QObject::connect(
      dialog, &QFileDialog::fileSelected, window,
      [&document, window](const QString &path) {
        setData(document, path);
        askForImageOptions(document, window);
      },
      Qt::QueuedConnection);
  dialog->open();
}

void askToSaveWorkspace(const Document &document, QWidget *window,
                        const std::function<void(const QString &)> &save) {
  QFileDialog *dialog = makeDialog(document, window, "Save the workspace",
                                   "irscope workspace (*.irscope)");
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix("irscope");
  dialog->selectFile(firstFile(document).completeBaseName() + ".irscope");
  QObject::connect(
      dialog, &QFileDialog::fileSelected, window, [save](const QString &path) {
        save(isWorkspacePath(path.toStdString()) ? path : path + ".irscope");
      });
  dialog->open();
}

void askToSave(const Document &document, QWidget *window, const QString &kind,
               const QString &suffix,
               const std::function<void(const QString &)> &save,
               const QString &ending) {
  QFileDialog *dialog =
      makeDialog(document, window, "Export", kind + " (*." + suffix + ")");
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(suffix);
  // The end of a pipeline goes by its first word, such as "int8".
  const std::string &pipeline = document.source().pipeline;
  std::string state =
      !pipeline.empty() && wire::orderOf(document.step()) >=
                               wire::orderOf(document.lastStep())
          ? pipeline.substr(0, pipeline.find_first_of("{(, "))
          : "step" + wire::stepText(document.step());
  dialog->selectFile(firstFile(document).completeBaseName() + "-" +
                     QString::fromStdString(state) + ending + "." + suffix);
  QObject::connect(dialog, &QFileDialog::fileSelected, window, save);
  dialog->open();
}

} // namespace irscope
