#include "app/engine/Requests.h"
#include "passes/explain/Explainer.h"

namespace irscope {

void serveExplain(Server &server, Timeline &timeline) {
  server.on<wire::ExplainT>([&](const wire::ExplainT &request) {
    return explain(timeline, request);
  });
}

} // namespace irscope
