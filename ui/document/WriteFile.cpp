#include "ui/document/WriteFile.h"

#include "model/Error.h"

#include <QSaveFile>

namespace irscope {

void writeFile(const QString &path, const QByteArray &bytes) {
  QSaveFile file(path);
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() ||
      !file.commit())
    throw Error(
        (path + ": cannot write it: " + file.errorString()).toStdString());
}

} // namespace irscope
