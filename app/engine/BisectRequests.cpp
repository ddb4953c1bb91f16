#include "app/engine/Requests.h"
#include "passes/bisect/Bisect.h"

namespace irscope {

void serveBisect(Server &server, Timeline &timeline) {
  server.on<wire::BisectT>([&](const wire::BisectT &request) {
    return bisect(timeline, request, std::bind_front(&Server::report, &server));
  });
}

} // namespace irscope
