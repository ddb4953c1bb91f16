#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "app/cli/Spool.h"
#include "ui/client/Plugins.h"

#include <csignal>
#include <iostream>

using namespace irscope;

namespace {

int run(int argc, char **argv) {
  EngineProcess::prelaunch();
  std::variant<Invocation, int> parsed = parseCommandLine(argc, argv);
  if (const int *status = std::get_if<int>(&parsed))
    return *status;
  auto &invocation = std::get<Invocation>(parsed);
  usePlugins(invocation.plugins);
  Spool spool(invocation.source);
  if (!invocation.command)
    return runWindow(invocation, argc, argv);

  Session session(invocation);
  int status = invocation.command(invocation, session);
  if (fflush(stdout) != 0 || ferror(stdout))
    throw Error("cannot write to standard output");
  // Last, so that a failure has its one message alone.
  session.printWarnings();
  return status;
}

} // namespace

int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false);
  // A limit on a file's size is then a write's error, in the engines too.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run(argc, argv);
  } catch (const std::exception &error) {
    printError(error.what());
    return 2;
  }
}
