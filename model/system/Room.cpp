#include "model/system/Room.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace irscope {
namespace {

/// The least that `file` says, in a cgroup and in those around it.
uint64_t leastLimit(const std::string &root, std::filesystem::path group,
                    const char *file) {
  for (uint64_t least = UINT64_MAX;; group = group.parent_path()) {
    if (uint64_t limit = 0;
        std::ifstream(root + (group / file).c_str()) >> limit)
      least = std::min(least, limit);
    if (!group.has_relative_path())
      return least;
  }
}

uint64_t cgroupMemory() {
  uint64_t least = UINT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  // "4:memory:/a/b" in version 1, and "0::/a/b" in version 2.
  for (std::string number, kind, group; std::getline(groups, number, ':') &&
                                        std::getline(groups, kind, ':') &&
                                        std::getline(groups, group);)
    if (kind.empty())
      least =
          std::min(least, leastLimit("/sys/fs/cgroup", group, "memory.max"));
    else if (kind == "memory")
      least = std::min(least, leastLimit("/sys/fs/cgroup/memory", group,
                                         "memory.limit_in_bytes"));
  return least;
}

uint64_t limitOf(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) ? UINT64_MAX : limit.rlim_cur;
}

} // namespace

uint64_t usableMemory() {
  static const uint64_t bytes =
      std::min({uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                cgroupMemory(), limitOf(RLIMIT_AS), limitOf(RLIMIT_DATA)});
  return bytes;
}

uint64_t scratchRoom(int descriptor) {
  struct statfs disk{};
  if (fstatfs(descriptor, &disk) != 0)
    return 0;
  return std::min<uint64_t>(disk.f_bavail * disk.f_frsize,
                            disk.f_type == TMPFS_MAGIC ? usableMemory()
                                                       : UINT64_MAX) /
         2;
}

} // namespace irscope
