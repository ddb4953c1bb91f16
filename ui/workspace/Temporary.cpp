#include "ui/workspace/Temporary.h"

#include "model/Error.h"
#include "model/system/OutputFile.h"
#include "ui/workspace/Recovery.h"

#include <QDir>

#include <filesystem>

namespace fs = std::filesystem;

namespace irscope {
namespace {

constexpr char kNoCopy[] = "cannot keep a copy of its input beside it: ";

void copyFile(const std::string &from, const std::string &to) {
  QFile source(fs::path{from});
  OutputFile copy(to);
  if (source.open(QIODevice::ReadOnly))
    while (!source.atEnd() && !source.error())
      copy.write(source.read(1 << 20).toStdString());
  if (source.error())
    throw Error(source.errorString().toStdString());
  copy.commit();
}

} // namespace

bool isTemporary(const QString &path) {
  return QFileInfo(path).dir().dirName().startsWith(kStreamFolderPrefix) ||
         Recovery::holds(path);
}

std::string lastingPath(const std::string &source,
                        const std::string &workspace) try {
  if (!isTemporary(QString::fromStdString(source)))
    return source;
  // The last word of "stdin", or of an earlier copy's "a.irscope.stdin".
  std::string name = fs::path(source).filename();
  std::string copy =
      fs::absolute(workspace).string() + '.' + name.substr(name.rfind('.') + 1);
  // Unsaved notes are written at every key, and a copy is made only once.
  fs::file_time_type modified = fs::last_write_time(source);
  if (!fs::exists(copy) || fs::last_write_time(copy) != modified ||
      fs::file_size(copy) != fs::file_size(source)) {
    copyFile(source, copy);
    fs::last_write_time(copy, modified);
  }
  return copy;
} catch (const Error &error) {
  throw Error(std::string(kNoCopy) + error.what());
} catch (const fs::filesystem_error &error) {
  throw Error(kNoCopy + error.code().message());
}

} // namespace irscope
