#pragma once

#include <sys/resource.h>
#include <unistd.h>

namespace irscope {

/// Lowers the calling thread, and what it starts, below the window's thread.
/// Where the two share a core, each stall would otherwise last twice as long.
inline void giveWayToWindow() {
  constexpr int kNiceness = 5;
  // On Linux, each thread has a niceness; the process id names the first's.
  setpriority(PRIO_PROCESS, gettid(),
              getpriority(PRIO_PROCESS, getpid()) + kNiceness);
}

} // namespace irscope
