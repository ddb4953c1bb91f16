#include "ui/workspace/Recovery.h"

#include <QDir>
#include <QSettings>
#include <QUuid>

namespace irscope {
namespace {

QDir folder() { return QFileInfo(QSettings().fileName()).path() + "/unsaved"; }

/// Only the end of its owner's process makes a lock stale.
bool acquire(QLockFile &lock) {
  lock.setStaleLockTime(0);
  return lock.tryLock();
}

} // namespace

Recovery::Recovery(const QString &path)
    : m_path(path.isEmpty()
                 ? folder().filePath(
                       QUuid::createUuid().toString(QUuid::Id128) + ".irscope")
                 : path),
      m_lock(m_path + ".lock") {
  folder().mkpath(".");
  acquire(m_lock);
}

QStringList Recovery::abandoned() {
  QStringList paths;
  for (const QFileInfo &file :
       folder().entryInfoList({"*.irscope"}, QDir::Files, QDir::Time))
    if (QLockFile lock(file.filePath() + ".lock"); acquire(lock))
      paths << file.filePath();
  return paths;
}

bool Recovery::holds(const QString &path) {
  return QFileInfo(path).dir() == folder();
}

} // namespace irscope
