#include "ui/lessons/Lessons.h"

#include "model/Error.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QDir>

namespace irscope {

std::vector<Lesson> lessonsIn(const QString &folder) {
  std::vector<Lesson> lessons;
  for (const QFileInfo &file :
       QDir(folder).entryInfoList({"*.irscope"}, QDir::Files, QDir::Name)) {
    Lesson &lesson =
        lessons.emplace_back(file.absoluteFilePath(), file.completeBaseName());
    try {
      Workspace workspace = readWorkspace(lesson.path.toStdString());
      if (!workspace.title.empty())
        lesson.title = QString::fromStdString(workspace.title);
      lesson.summary = QString::fromStdString(workspace.summary);
    } catch (const Error &error) {
      lesson.summary = error.what();
    }
  }
  return lessons;
}

} // namespace irscope
