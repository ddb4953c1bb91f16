#include "ui/document/FileWatch.h"

#include "model/Hash.h"
#include "model/source/Companions.h"

#include <QFileInfo>
#include <QThreadPool>

#include <sys/stat.h>
#include <unistd.h>

namespace irscope {
namespace {

/// A file that is being written changes many times in a row.
constexpr int kQuietMilliseconds = 200;

/// 0 while one of them is missing.
uint64_t stampOf(const std::vector<std::string> &files) {
  Hash hash;
  for (const std::string &path : files)
    for (const std::string &file : filesOfModel(path)) {
      struct stat status{};
      if (stat(file.c_str(), &status) != 0)
        return 0;
      hash.add(status.st_ino).add(status.st_size);
      hash.add(status.st_mtim.tv_sec).add(status.st_mtim.tv_nsec);
    }
  return hash;
}

} // namespace

/// Its files have no names, so that none is left behind however the program
/// ends.
struct FileWatch::Copy {
  std::vector<FILE *> files;
  std::vector<std::string> paths;
  std::atomic<bool> isWhole = false;

  ~Copy() { std::ranges::for_each(files, fclose); }

  /// A model of several files is not kept.
  bool add(const std::string &original) {
    if (filesOfModel(original).size() > 1)
      return false;
    std::error_code error;
    FILE *file = std::filesystem::file_size(original, error) <= kMostBytesCopied
                     ? std::tmpfile()
                     : nullptr;
    if (!file)
      return false;
    files.push_back(file);
    paths.push_back("/proc/" + std::to_string(getpid()) + "/fd/" +
                    std::to_string(fileno(file)));
    return std::filesystem::copy_file(
        original, paths.back(),
        std::filesystem::copy_options::overwrite_existing, error);
  }
};

FileWatch::FileWatch() {
  m_quiet.setSingleShot(true);
  m_quiet.setInterval(kQuietMilliseconds);
  connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_quiet,
          qOverload<>(&QTimer::start));
  connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!m_quiet.isActive())
      m_quiet.start();
  });
  connect(&m_quiet, &QTimer::timeout, this, &FileWatch::check);
}

void FileWatch::watch(const std::vector<std::string> &files) {
  if (files == m_files)
    return;
  m_files = files;
  m_stamp = stampOf(files);
  m_current = m_earlier = nullptr;
  listen();
}

void FileWatch::listen() {
  if (QStringList old = m_watcher.files() + m_watcher.directories();
      !old.isEmpty())
    m_watcher.removePaths(old);
  // A file that was deleted is waited for in the nearest folder that exists.
  for (const std::string &path : m_files)
    for (const std::string &file : filesOfModel(path)) {
      QFileInfo place(QString::fromStdString(file));
      while (!place.exists())
        place = QFileInfo(place.absolutePath());
      m_watcher.addPath(place.filePath());
    }
}

void FileWatch::check() {
  listen();
  uint64_t stamp = stampOf(m_files);
  if (!stamp || std::exchange(m_stamp, stamp) == stamp)
    return;
  if (m_current)
    m_earlier = std::exchange(m_current, nullptr);
  Q_EMIT changed();
}

void FileWatch::keep() {
  if (m_current)
    return;
  m_current = std::make_shared<Copy>();
  QThreadPool::globalInstance()->start([copy = m_current, files = m_files,
                                        stamp = m_stamp] {
    copy->isWhole =
        std::ranges::all_of(files, std::bind_front(&Copy::add, copy.get())) &&
        stampOf(files) == stamp;
  });
}

std::vector<std::string> FileWatch::earlierFiles() const {
  return m_earlier && m_earlier->isWhole ? m_earlier->paths
                                         : std::vector<std::string>();
}

} // namespace irscope
