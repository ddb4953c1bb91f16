#include "app/engine/Requests.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Plugins.h"

#include <poll.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace irscope;

namespace {

/// Answers the first request with `cause`, and ends.
void failToStart(const std::string &cause) {
  wire::Channel channel(wire::kEngineDescriptor);
  channel.receive();
  wire::FailureT failure;
  failure.diagnostic = std::make_unique<wire::DiagnosticT>(
      wire::DiagnosticT{.severity = wire::Severity::Error, .message = cause});
  channel.send(wire::Message::of(failure));
  _exit(2);
}

} // namespace

int main(int argc, char **argv) {
  struct stat status{};
  if (fstat(wire::kEngineDescriptor, &status) != 0 ||
      !S_ISSOCK(status.st_mode)) {
    llvm::errs() << "irscope-engine is started by irscope; run that instead\n";
    return 2;
  }
  // A pass that hangs must not outlive the client.
  std::thread([] {
    pollfd socket{wire::kEngineDescriptor, POLLRDHUP, 0};
    while (poll(&socket, 1, -1) <= 0)
      ;
    _exit(0);
  }).detach();

  CatalogPass::Flags flags;
  registerPasses(flags);
  loadPlugins(argc, argv, failToStart);
  Timeline timeline;
  Server server(wire::kEngineDescriptor);
  serveRequests(server, timeline);
  server.serve();
  _exit(0); // Freeing every state first would only take time.
}
