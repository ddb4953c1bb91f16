#include "passes/timeline/ProcessGroup.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

[[noreturn]] void lead(int line) {
  if (setpgid(0, 0) == 0 && dup2(line, STDIN_FILENO) == STDIN_FILENO) {
    closefrom(STDIN_FILENO + 1);
    char unused = 0;
    while (read(STDIN_FILENO, &unused, 1) < 0 && errno == EINTR)
      ;
    kill(0, SIGKILL);
  }
  _exit(1);
}

/// Returns an error number, or 0.
int spawn(pid_t &pid, std::vector<std::string> &words, const std::string &input,
          llvm::ArrayRef<int> outputs, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(),
                                   O_RDONLY, 0);
  int next = STDOUT_FILENO;
  for (int output : outputs)
    posix_spawn_file_actions_adddup2(&actions, output, next++);
  posix_spawn_file_actions_addclosefrom_np(&actions, next);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  std::vector<char *> pointers(words.size() + 1);
  llvm::transform(words, pointers.begin(),
                  [](std::string &word) { return word.data(); });
  int failure = posix_spawn(&pid, pointers[0], &actions, &attributes,
                            pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

} // namespace

ProcessGroup::ProcessGroup() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    m_error = errno;
    return;
  }
  m_leader = fork();
  if (m_leader == 0)
    lead(ends[0]);
  if (m_leader < 0)
    m_error = errno;
  else
    setpgid(m_leader, m_leader);
  close(ends[0]);
  m_line = ends[1];
}

ProcessGroup::~ProcessGroup() {
  end();
  close(m_line);
  if (m_leader > 0)
    waitpid(m_leader, nullptr, 0);
}

void ProcessGroup::end() const {
  if (m_leader > 0)
    kill(-m_leader, SIGKILL);
}

llvm::Expected<pid_t> ProcessGroup::start(std::vector<std::string> words,
                                          const std::string &input,
                                          llvm::ArrayRef<int> outputs) const {
  pid_t pid = 0;
  if (int failure =
          m_error ? m_error : spawn(pid, words, input, outputs, m_leader))
    return llvm::createStringError("cannot start " + words[0] + ": " +
                                   strerror(failure));
  return pid;
}

std::string failureOf(int status) {
  if (WIFSIGNALED(status))
    return "crashed (" + std::string(strsignal(WTERMSIG(status))) + ")";
  return WEXITSTATUS(status)
             ? "failed with exit status " + std::to_string(WEXITSTATUS(status))
             : "";
}

} // namespace irscope
