#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <sys/types.h>

namespace irscope {

/// A process group that is ended with its owner. Cancelling kills the engine
/// outright, so the group's leader waits for the engine's end of a pipe to
/// close, and then kills the group.
class ProcessGroup {
public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup &) = delete;
  ~ProcessGroup();

  /// Starts the program `words[0]`, without a shell. It reads the file `input`,
  /// and `outputs` become its descriptors from 1 on.
  llvm::Expected<pid_t> start(std::vector<std::string> words,
                              const std::string &input,
                              llvm::ArrayRef<int> outputs) const;
  void end() const;

private:
  pid_t m_leader = -1;
  int m_line = -1, m_error = 0;
};

/// What a status from waitpid says went wrong: "crashed (Segmentation fault)".
/// Empty for success.
std::string failureOf(int status);

} // namespace irscope
