#include "model/system/TemporaryFolder.h"

#include "model/Error.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace irscope {

TemporaryFolder::TemporaryFolder(const std::string &prefix) {
  std::error_code failure;
  fs::path parent = fs::temp_directory_path(failure);
  if (failure)
    throw Error(failure.message());
  std::string name = fs::absolute(parent) / (prefix + "XXXXXX");
  int ends[2];
  if (!mkdtemp(name.data()) || pipe2(ends, O_CLOEXEC) != 0)
    throw Error(std::strerror(errno));
  m_path = name;
  m_line = ends[1];

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  // In a session of its own, which Ctrl+C and a closed terminal do not reach.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const char *words[] = {"/bin/sh", "-c", R"(read _; command -p rm -rf "$0")",
                         name.c_str(), nullptr};
  posix_spawn(&m_sweeper, words[0], &actions, &attributes,
              const_cast<char **>(words), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
  if (m_sweeper > 0) {
    kill(m_sweeper, SIGKILL);
    waitpid(m_sweeper, nullptr, 0);
  }
  close(m_line);
}

} // namespace irscope
