#include "ui/document/WriteFile.h"

#include "model/Error.h"
#include "model/system/OutputFile.h"

namespace irscope {

// Not QSaveFile, which in Qt 6.4 commits a small file that met a full disk.
void writeFile(const std::string &path, const QByteArray &bytes) try {
  writeWholeFile(path, {bytes.data(), size_t(bytes.size())});
} catch (const Error &error) {
  throw Error(path + ": cannot write it: " + error.what());
}

} // namespace irscope
