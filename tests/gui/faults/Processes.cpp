#include "tests/gui/faults/Processes.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irscope::test {
namespace {

void limitFiles(uint64_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = std::min<uint64_t>(bytes, limit.rlim_max);
  setrlimit(RLIMIT_FSIZE, &limit);
  for (int pid : children("irscope-engine"))
    prlimit(pid, RLIMIT_FSIZE, &limit, nullptr);
}

} // namespace

void confine() {
  std::signal(SIGXFSZ, SIG_IGN);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct rights[2]{};
  syscall(SYS_capget, &header, rights);
  rights[0].effective &= ~(1U << CAP_DAC_OVERRIDE);
  syscall(SYS_capset, &header, rights);
}

std::vector<int> children(const char *name) {
  std::vector<int> found;
  for (const auto &task :
       std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream list(task.path() / "children");
    for (int pid = 0; list >> pid;) {
      std::string number, program, state;
      std::ifstream("/proc/" + std::to_string(pid) + "/stat") >> number >>
          program >> state;
      if (!state.empty() && state != "Z" &&
          (!name || program == "(" + std::string(name) + ")"))
        found.push_back(pid);
    }
  }
  return found;
}

FullDisk::FullDisk(uint64_t bytes) { limitFiles(bytes); }
FullDisk::~FullDisk() { limitFiles(UINT64_MAX); }

} // namespace irscope::test
