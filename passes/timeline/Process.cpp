#include "passes/timeline/Process.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <future>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::createStringError;

namespace irscope {
namespace {

using dump::ScratchFile;
using namespace std::chrono_literals;

constexpr unsigned kUsualSeconds = 60;
constexpr const char *kSecondsVariable = "IRSCOPE_OPT_SECONDS";
constexpr uint64_t kMostMessageBytes = 1 << 20;

/// A process group that is ended with its owner. Cancelling kills the engine
/// outright, so the group's leader waits for the engine's end of a pipe to
/// close, and then kills the group.
class Group {
public:
  Group() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return;
    m_leader = fork();
    if (m_leader == 0)
      lead(ends[0]);
    close(ends[0]);
    m_line = ends[1];
    if (m_leader > 0)
      setpgid(m_leader, m_leader);
  }
  Group(const Group &) = delete;
  ~Group() {
    end();
    close(m_line);
    if (m_leader > 0)
      waitpid(m_leader, nullptr, 0);
  }

  /// Negative when there is no group.
  pid_t id() const { return m_leader; }
  void end() const {
    if (m_leader > 0)
      kill(-m_leader, SIGKILL);
  }

private:
  [[noreturn]] static void lead(int line) {
    if (setpgid(0, 0) == 0 && dup2(line, STDIN_FILENO) == STDIN_FILENO) {
      closefrom(STDIN_FILENO + 1);
      char unused = 0;
      while (read(STDIN_FILENO, &unused, 1) < 0 && errno == EINTR)
        ;
      kill(0, SIGKILL);
    }
    _exit(1);
  }

  pid_t m_leader = -1;
  int m_line = -1;
};

/// Returns an error number, or 0.
int spawn(pid_t &pid, std::vector<std::string> &words, const std::string &input,
          const ScratchFile &output, const ScratchFile &messages,
          const Group &group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages.descriptor,
                                   STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group.id());
  std::vector<char *> pointers(words.size() + 1);
  llvm::transform(words, pointers.begin(),
                  [](std::string &word) { return word.data(); });
  int failure = posix_spawn(&pid, pointers[0], &actions, &attributes,
                            pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/// Waits for the program, and says why it failed, if it did.
std::string await(pid_t pid, const Group &group, const ScratchFile &output,
                  const ScratchFile &messages) {
  unsigned seconds = kUsualSeconds;
  if (const char *chosen = getenv(kSecondsVariable))
    llvm::to_integer(chosen, seconds);
  auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  uint64_t room = output.room();
  std::future<int> ended = std::async(std::launch::async, [pid] {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
      ;
    return status;
  });
  while (ended.wait_for(100ms) != std::future_status::ready) {
    bool isLate = seconds && std::chrono::steady_clock::now() > deadline;
    if (!isLate && output.size() + messages.size() <= room)
      continue;
    group.end();
    kill(pid, SIGKILL);
    return isLate ? llvm::formatv("did not finish in {0} s, and was stopped "
                                  "({1} sets the limit)",
                                  seconds, kSecondsVariable)
                        .str()
                  : "filled half of the free space in the temporary folder, "
                    "and was stopped";
  }
  int status = ended.get();
  if (WIFSIGNALED(status))
    return "crashed (" + std::string(strsignal(WTERMSIG(status))) + ")";
  return WEXITSTATUS(status)
             ? "failed with exit status " + std::to_string(WEXITSTATUS(status))
             : "";
}

} // namespace

llvm::Expected<Finished> runProgram(const std::string &program,
                                    std::vector<std::string> arguments,
                                    const std::string &input) {
  Finished finished;
  std::shared_ptr<ScratchFile> messages;
  for (auto *file : {&finished.output, &messages})
    if (llvm::Error error = ScratchFile::create().moveInto(*file))
      return error;
  arguments.insert(arguments.begin(), program);
  {
    Group group;
    pid_t pid = 0;
    if (int failure = group.id() < 0
                          ? errno
                          : spawn(pid, arguments, input, *finished.output,
                                  *messages, group))
      return createStringError("cannot start " + program + ": " +
                               strerror(failure));
    finished.failure = await(pid, group, *finished.output, *messages);
  }
  auto said = dump::Extent{messages->path(), 0,
                           std::min(messages->size(), kMostMessageBytes)}
                  .read();
  if (!said)
    return said.takeError();
  finished.messages = (*said)->getBuffer();
  return finished;
}

} // namespace irscope
