#include "ui/client/EngineProcess.h"

#include "model/wire/Exit.h"
#include "ui/client/Plugins.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope {
namespace {

std::mutex spareMutex;
std::unique_ptr<EngineProcess> spare;

std::vector<char *> pointersTo(std::vector<std::string> &words) {
  std::vector<char *> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](std::string &word) { return word.data(); });
  return pointers;
}

std::unique_ptr<EngineProcess> spawnEngine() {
  std::string program = std::filesystem::read_symlink("/proc/self/exe")
                            .replace_filename("irscope-engine");
  std::vector<std::string> arguments = pluginFlags();
  arguments.insert(arguments.begin(), program);
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    throw Error("cannot start the engine: " + std::string(strerror(errno)));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, sockets[1],
                                   wire::kEngineDescriptor);
  // What a pass prints must not end up among a subcommand's output.
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  pid_t pid = 0;
  int failure = posix_spawn(&pid, program.c_str(), &actions, nullptr,
                            pointersTo(arguments).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(sockets[1]);
  if (failure) {
    close(sockets[0]);
    throw Error("cannot start " + program + ": " + strerror(failure));
  }
  return std::make_unique<EngineProcess>(pid, sockets[0]);
}

} // namespace

void EngineProcess::prelaunch() {
  auto process = spawnEngine();
  std::lock_guard lock(spareMutex);
  spare = std::move(process);
}

std::unique_ptr<EngineProcess> EngineProcess::launch() {
  std::lock_guard lock(spareMutex);
  if (!spare)
    return spawnEngine();
  // As if this thread had started it.
  setpriority(PRIO_PROCESS, spare->pid(), getpriority(PRIO_PROCESS, gettid()));
  return std::move(spare);
}

EngineProcess::~EngineProcess() {
  kill();
  waitpid(m_pid, nullptr, 0);
}

void EngineProcess::kill() const { ::kill(m_pid, SIGKILL); }

std::string EngineProcess::causeOfEnd() const {
  kill();
  // Left unreaped, so that its id cannot pass to another process meanwhile.
  siginfo_t info{};
  waitid(P_PID, m_pid, &info, WEXITED | WNOWAIT);
  if (info.si_code == CLD_EXITED && info.si_status == wire::kOutOfMemoryStatus)
    return "it needed more than this machine's memory allows";
  if (info.si_code != CLD_EXITED && info.si_status == SIGBUS)
    return "Bus error, as when a file is cut short while it is open";
  return info.si_code == CLD_EXITED
             ? "exit status " + std::to_string(info.si_status)
             : strsignal(info.si_status);
}

} // namespace irscope
