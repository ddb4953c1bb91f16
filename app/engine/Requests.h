#pragma once

#include "app/engine/Server.h"
#include "passes/timeline/Timeline.h"

namespace irscope {
namespace inspection {
class Inspector;
} // namespace inspection

void serveRequests(Server &server, Timeline &timeline);

// The parts of it that have files of their own.
void serveScales(Server &server,
                 const std::shared_ptr<inspection::Inspector> &inspector);
void serveExplain(Server &server, Timeline &timeline);
/// What it returns must be called before the timeline is loaded again.
std::function<void()> serveCompare(Server &server, Timeline &timeline);
void serveBisect(Server &server, Timeline &timeline);

/// Serves a request that is about the state at its `step`.
template <class Request, class Reply, class Handle>
void onState(Server &server, Timeline &timeline, Handle handle,
             llvm::Expected<StatePtr> (Timeline::*fetch)(wire::StepId) =
                 &Timeline::state) {
  server.on<Request>([&timeline, handle, fetch](const Request &request) {
    llvm::Expected<StatePtr> state = (timeline.*fetch)(request.step);
    return state ? llvm::Expected<Reply>(handle(request, **state))
                 : llvm::Expected<Reply>(state.takeError());
  });
}

} // namespace irscope
