#include "passes/timeline/Process.h"

#include "passes/timeline/ProcessGroup.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <future>
#include <sys/wait.h>

namespace irscope {
namespace {

using dump::ScratchFile;
using namespace std::chrono_literals;

constexpr unsigned kUsualSeconds = 60;
constexpr const char *kSecondsVariable = "IRSCOPE_OPT_SECONDS";
constexpr uint64_t kMostMessageBytes = 1 << 20;

/// Waits for the program, and says why it failed, if it did.
std::string await(pid_t pid, const ProcessGroup &group,
                  const ScratchFile &output, const ScratchFile &messages) {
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
  return failureOf(ended.get());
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
    ProcessGroup group;
    llvm::Expected<pid_t> pid =
        group.start(std::move(arguments), input,
                    {finished.output->descriptor, messages->descriptor});
    if (!pid)
      return pid.takeError();
    finished.failure = await(*pid, group, *finished.output, *messages);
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
