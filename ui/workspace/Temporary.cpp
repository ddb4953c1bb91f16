#include "ui/workspace/Temporary.h"

#include "model/Error.h"
#include "ui/workspace/Recovery.h"

#include <QDir>

#include <filesystem>

namespace fs = std::filesystem;

namespace irscope {
namespace {

constexpr char kFolderPrefix[] = "irscope-stream-";

} // namespace

bool isTemporary(const QString &path) {
  return QFileInfo(path).dir().dirName().startsWith(kFolderPrefix) ||
         Recovery::holds(path);
}

QString temporaryFolderTemplate() {
  return QDir::temp().filePath(QString(kFolderPrefix) + "XXXXXX");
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
    std::string partial = copy + ".part";
    fs::copy_file(source, partial, fs::copy_options::overwrite_existing);
    fs::last_write_time(partial, modified);
    fs::rename(partial, copy);
  }
  return copy;
} catch (const fs::filesystem_error &error) {
  throw Error("cannot keep a copy of its input beside it: " +
              error.code().message());
}

} // namespace irscope
