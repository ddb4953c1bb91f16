#include "model/system/Mapped.h"

#include <fcntl.h>
#include <mutex>
#include <ranges>
#include <set>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace irscope {
namespace {

class Mapped {
public:
  explicit Mapped(std::string name)
      : path(std::move(name)),
        m_descriptor(open(path.c_str(), O_PATH | O_CLOEXEC)), m_stamp(stamp()) {
  }
  Mapped(const Mapped &) = delete;
  ~Mapped() { close(m_descriptor); }

  bool isOverwritten() const { return stamp() != m_stamp; }

  const std::string path;

private:
  using Stamp = std::tuple<off_t, time_t, long>;

  Stamp stamp() const {
    struct stat status{};
    fstat(m_descriptor, &status);
    return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  }

  int m_descriptor;
  Stamp m_stamp;
};

std::mutex mutex;
std::vector<std::weak_ptr<const Mapped>> files;

} // namespace

std::shared_ptr<const void> noteMapped(const std::string &path) {
  auto file = std::make_shared<const Mapped>(path);
  std::lock_guard lock(mutex);
  std::erase_if(files, [](const auto &each) { return each.expired(); });
  files.push_back(file);
  return file;
}

std::string complaintOfOverwrite(std::string_view path) {
  std::lock_guard lock(mutex);
  // Of a file that has been read again, only the newest reading is in use.
  std::set<std::string> seen;
  for (const auto &each : std::views::reverse(files))
    if (auto file = each.lock(); file && (path.empty() || file->path == path) &&
                                 seen.insert(file->path).second &&
                                 file->isOverwritten())
      return file->path + " was changed while it was open";
  return "";
}

} // namespace irscope
