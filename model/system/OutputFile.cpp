#include "model/system/OutputFile.h"

#include "model/Error.h"
#include "model/system/Mapped.h"

#include <cstring>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace irscope {
namespace {

void require(bool hasSucceeded) {
  if (!hasSucceeded)
    throw Error(std::strerror(errno));
}

/// Also of a link whose target is yet to be made.
fs::path targetOf(fs::path path) {
  for (std::error_code isNoLink;;) {
    fs::path next = fs::read_symlink(path, isNoLink);
    if (isNoLink)
      return path;
    path = path.parent_path() / next;
  }
}

} // namespace

OutputFile::OutputFile(const std::string &path) {
  struct stat old{};
  bool exists = stat(path.c_str(), &old) == 0;
  require(exists || errno == ENOENT);
  if (exists && !S_ISREG(old.st_mode))
    throw Error(S_ISDIR(old.st_mode) ? std::strerror(EISDIR)
                                     : "it is not a regular file");
  require(!exists || access(path.c_str(), W_OK) == 0);
  m_target = targetOf(path);
  fs::path folder = "." / m_target.parent_path();
  m_scratch = folder / (".irscope-" + std::to_string(std::random_device()()));

  // Without a name where the file system allows, so that a process that is
  // killed leaves nothing behind.
  constexpr int kFlags = O_WRONLY | O_CLOEXEC;
  mode_t mode = exists ? 0600 : 0666;
  m_descriptor = open(folder.c_str(), O_TMPFILE | kFlags, mode);
  m_hasName = m_descriptor < 0;
  if (m_hasName)
    m_descriptor = open(m_scratch.c_str(), O_CREAT | O_EXCL | kFlags, mode);
  require(m_descriptor >= 0);
  if (exists) {
    // Only root can give a file away, but others may keep its group.
    if (fchown(m_descriptor, old.st_uid, old.st_gid) != 0)
      std::ignore = fchown(m_descriptor, -1, old.st_gid);
    fchmod(m_descriptor, old.st_mode & ACCESSPERMS);
  }
}

OutputFile::~OutputFile() {
  close(m_descriptor);
  if (m_hasName)
    unlink(m_scratch.c_str());
}

void OutputFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    ssize_t count = ::write(m_descriptor, bytes.data(), bytes.size());
    require(count > 0);
    bytes.remove_prefix(count);
  }
}

void OutputFile::sync() const {
  require(fdatasync(m_descriptor) == 0 || errno == EINVAL);
}

void OutputFile::commit() {
  if (std::string complaint = complaintOfOverwrite(); !complaint.empty())
    throw Error(complaint);
  // A network's file system tells of a full disk only when a file is closed.
  require(close(dup(m_descriptor)) == 0);
  auto linkAs = [self = "/proc/self/fd/" +
                        std::to_string(m_descriptor)](const fs::path &name) {
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
  };
  if (!m_hasName) {
    if (linkAs(m_target))
      return;
    require(linkAs(m_scratch));
    m_hasName = true;
  }
  require(rename(m_scratch.c_str(), m_target.c_str()) == 0);
  m_hasName = false;
}

void writeWholeFile(const std::string &path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.sync();
  file.commit();
}

} // namespace irscope
