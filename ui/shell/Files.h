#pragma once

#include "model/wire/Timeline_generated.h"

#include <QStringList>

class QWidget;

/// The ways in which files get into the document and out of it. No dialog here
/// blocks.
namespace irscope {

class Document;

/// Among the examples and lessons that come with irscope.
QString bundledPath(const QString &name);
bool isBundled(const QString &path);

/// Its file may be a workspace.
void openSource(Document &document, const wire::SourceT &source);
/// Arrays among the paths become the data, and the rest a new timeline.
void openPaths(Document &document, const QStringList &paths);
void openExample(Document &document);
void setData(Document &document, const QString &data);

/// "a.tflite, b.tflite"
QString fileNames(const wire::SourceT &source);

void askToOpen(Document &document, QWidget *window);
void askToOpenFolder(Document &document, QWidget *window);
void askForData(Document &document, QWidget *window);
/// Goes on to their options.
void askForImages(Document &document, QWidget *window);
void askToSaveWorkspace(const Document &document, QWidget *window,
                        const std::function<void(const QString &)> &save);
/// Suggests a name after the open file and the step, then `ending` and
/// `suffix`.
void askToSave(const Document &document, QWidget *window, const QString &kind,
               const QString &suffix,
               const std::function<void(const QString &)> &save,
               const QString &ending = {});

} // namespace irscope
