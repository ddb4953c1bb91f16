#include "app/engine/Requests.h"
#include "passes/scales/ScaleOrigin.h"
#include "passes/scales/WorkedOutput.h"

namespace irscope {

void serveScales(Server &server,
                 const std::shared_ptr<inspection::Inspector> &inspector) {
  server.on<wire::GetScaleOriginT>([inspector](const auto &request) {
    return scales::scaleOrigin(*inspector, request);
  });
  server.on<wire::GetWorkedOutputT>([inspector](const auto &request) {
    return scales::workedOutput(*inspector, request);
  });
}

} // namespace irscope
