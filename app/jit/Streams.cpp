#include "app/jit/Streams.h"

#include "passes/jit/Protocol.h"

#include <csignal>
#include <cstdio>
#include <thread>
#include <unistd.h>

namespace irscope::jit {
namespace {

void flushAndDie(int signal) {
  // The lock may be held by the code that crashed.
  fflush_unlocked(stdout);
  raise(signal);
}

} // namespace

void keepOutputFlowing() {
  // Endless recursion leaves no stack for the handler.
  static char spareStack[1 << 16];
  stack_t stack{.ss_sp = spareStack, .ss_size = sizeof spareStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = flushAndDie;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, nullptr);

  std::thread([] {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      fflush(stdout);
    }
  }).detach();
}

void beginResult() {
  fflush(stdout);
  dup2(kResultDescriptor, STDOUT_FILENO);
  putchar('\0');
}

} // namespace irscope::jit
