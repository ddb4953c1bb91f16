#include "ui/workspace/Fingerprint.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDirIterator>

namespace irscope {
namespace {

/// A workspace may be saved inside the folder that it opens.
QStringList filesAt(const QString &path) {
  if (QFileInfo(path).isFile())
    return {path};
  QStringList files;
  for (QDirIterator walk(path, QDir::Files, QDirIterator::Subdirectories);
       walk.hasNext();)
    if (QString file = walk.next();
        !file.endsWith(".irscope", Qt::CaseInsensitive))
      files << file;
  files.sort();
  return files;
}

} // namespace

Fingerprint fingerprintAgain(const Fingerprint &earlier) {
  Fingerprint now{earlier.path};
  QString root = QString::fromStdString(earlier.path);
  if (!QFileInfo::exists(root))
    return now;
  QStringList files = filesAt(root);
  for (const QString &file : files) {
    QFileInfo info(file);
    now.bytes += info.size();
    now.modified = std::max<int64_t>(now.modified,
                                     info.lastModified().toMSecsSinceEpoch());
  }
  if (now.bytes == earlier.bytes && now.modified == earlier.modified &&
      !earlier.digest.empty())
    return earlier;
  QCryptographicHash hash(QCryptographicHash::Blake2b_256);
  for (const QString &path : files) {
    hash.addData(path.mid(root.size()).toUtf8());
    if (QFile file(path); !file.open(QFile::ReadOnly) || !hash.addData(&file))
      return now;
  }
  now.digest = hash.result().toHex().toStdString();
  return now;
}

} // namespace irscope
