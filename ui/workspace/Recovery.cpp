#include "ui/workspace/Recovery.h"

#include <QDateTime>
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

/// A copy of a piped source outlives its notes by some days, since a window
/// that recovered them may still be reading it.
void removeOldCopies() {
  constexpr int kDays = 7;
  for (const QFileInfo &copy :
       folder().entryInfoList({"*.irscope.st*"}, QDir::Files))
    if (!folder().exists(copy.completeBaseName()) &&
        copy.metadataChangeTime().daysTo(QDateTime::currentDateTime()) > kDays)
      QFile::remove(copy.filePath());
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
  removeOldCopies();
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
