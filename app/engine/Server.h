#pragma once

#include "model/wire/Channel.h"
#include "model/wire/Requests_generated.h"

#include "llvm/Support/Error.h"

#include <map>
#include <mutex>

namespace irscope {

/// Answers one client's requests, one at a time.
class Server {
public:
  explicit Server(int socket) : m_channel(socket) {}

  /// `handle(const Request &)` gives a reply, or an llvm::Expected of one.
  template <class Request, class Handle> void on(Handle handle) {
    m_handlers[wire::messageKind<Request>()] =
        [handle](const wire::Message &message) {
          if (std::optional<Request> request = message.as<Request>())
            return replyOf(handle(*request));
          return failureOf(llvm::createStringError("the request is damaged"));
        };
  }

  /// For a handler: leaves work that its client need not wait for.
  void afterReply(std::function<void()> work) {
    m_afterReply = std::move(work);
  }
  /// Safe from any thread.
  void report(const wire::ProgressT &progress);
  /// Returns when the client is gone.
  void serve();

private:
  static wire::Message failureOf(llvm::Error error);

  template <class Reply> static wire::Message replyOf(const Reply &reply) {
    return wire::Message::of(reply);
  }
  template <class Reply> static wire::Message replyOf(const Reply *reply) {
    return wire::Message::of(*reply);
  }
  template <class Reply>
  static wire::Message replyOf(llvm::Expected<Reply> &&reply) {
    return reply ? replyOf(*reply) : failureOf(reply.takeError());
  }

  wire::Message answer(const wire::Message &request) const;

  wire::Channel m_channel;
  std::mutex m_reportMutex;
  std::function<void()> m_afterReply;
  std::map<uint64_t, std::function<wire::Message(const wire::Message &)>>
      m_handlers;
};

} // namespace irscope
