#include "app/engine/Requests.h"
#include "passes/compare/Analysis.h"

namespace irscope {

std::function<void()> serveCompare(Server &server, Timeline &timeline) {
  using comparison::Analysis;
  auto analysis = std::make_shared<Analysis>(timeline);
  server.on<wire::FindLossT>([analysis, &server](const auto &request) {
    return analysis->findLoss(request,
                              std::bind_front(&Server::report, &server));
  });
  server.on<wire::GetChannelErrorsT>(
      std::bind_front(&Analysis::channelErrors, analysis));
  server.on<wire::CompareOutputsT>(
      std::bind_front(&Analysis::compareOutputs, analysis));
  return std::bind_front(&Analysis::forget, analysis);
}

} // namespace irscope
