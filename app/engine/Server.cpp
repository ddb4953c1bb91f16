#include "app/engine/Server.h"

#include "model/system/Mapped.h"
#include "model/wire/Exit.h"
#include "passes/timeline/Diagnostics.h"

#include "llvm/Support/ErrorHandling.h"

#include <unistd.h>

namespace irscope {
namespace {

/// Tells the client so, where the engine would otherwise abort.
void exitWhenOutOfMemory() {
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(wire::kOutOfMemoryStatus); });
  static std::terminate_handler usual = std::set_terminate([] {
    try {
      if (std::exception_ptr thrown = std::current_exception())
        std::rethrow_exception(thrown);
    } catch (const std::bad_alloc &) {
      _exit(wire::kOutOfMemoryStatus);
    } catch (...) {
      usual();
    }
    usual();
  });
}

/// The others can be answered rightly whatever has become of the weights.
bool needsWeights(const wire::Message &request) {
  return !request.is<wire::LoadT>() && !request.is<wire::GetSnapshotT>() &&
         !request.is<wire::GetTextT>() && !request.is<wire::GetCatalogT>();
}

} // namespace

wire::Message Server::failureOf(llvm::Error error) {
  wire::FailureT failure;
  failure.diagnostic = std::make_unique<wire::DiagnosticT>();
  llvm::handleAllErrors(
      std::move(error),
      [&](const DiagnosticError &placed) {
        *failure.diagnostic = placed.diagnostic;
      },
      [&](const llvm::ErrorInfoBase &plain) {
        failure.diagnostic->message = plain.message();
      });
  failure.diagnostic->severity = wire::Severity::Error;
  return wire::Message::of(failure);
}

void Server::report(const wire::ProgressT &progress) {
  std::lock_guard lock(m_reportMutex);
  m_channel.send(wire::Message::of(progress));
}

wire::Message Server::answer(const wire::Message &request) const {
  auto handler = m_handlers.find(request.kind);
  if (handler == m_handlers.end())
    return failureOf(llvm::createStringError("the request is unknown"));
  try {
    return handler->second(request);
  } catch (const Error &error) {
    return failureOf(llvm::createStringError(error.what()));
  }
}

void Server::serve() {
  exitWhenOutOfMemory();
  m_channel.send(
      wire::Message::of(wire::HelloT{.version = wire::kProtocolVersion}));
  while (std::optional<wire::Message> request = m_channel.receive()) {
    wire::Message reply = answer(*request);
    if (std::string complaint =
            needsWeights(*request) ? complaintOfOverwrite() : "";
        !complaint.empty())
      reply = failureOf(llvm::createStringError(complaint));
    m_channel.send(std::exchange(reply, {}));
    if (std::function<void()> work = std::exchange(m_afterReply, {}))
      work();
  }
}

} // namespace irscope
