#include "app/engine/Requests.h"

#include "model/capture/Listing.h"
#include "model/formats/Write.h"
#include "model/wire/Extract_generated.h"
#include "passes/catalog/Catalog.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Presets.h"
#include "passes/extract/Extract.h"
#include "passes/inspect/Inspector.h"
#include "passes/jit/Program.h"
#include "passes/run/Run.h"
#include "passes/timeline/Diagnostics.h"
#include "passes/timeline/UpstreamPass.h"

using llvm::Expected;

namespace irscope {
namespace {

wire::CatalogEntryT entryOf(llvm::StringRef name, llvm::StringRef summary) {
  wire::CatalogEntryT entry;
  entry.name = name;
  entry.summary = summary;
  return entry;
}

wire::CatalogEntryT describe(const Preset &preset) {
  wire::CatalogEntryT entry = entryOf(preset.name, preset.summary);
  entry.quantizes = preset.quantizes;
  for (const PresetOption &option : preset.options) {
    wire::PresetOptionT described{.name = option.name.str(),
                                  .label = option.label.str(),
                                  .help = option.help.str()};
    for (const PresetOption::Value &value : option.values) {
      described.values.push_back(value.name.str());
      described.valueLabels.push_back(value.label.str());
    }
    entry.options.push_back(std::make_unique<wire::PresetOptionT>(described));
  }
  return entry;
}

wire::CatalogT describeCatalog(const wire::GetCatalogT &request) {
  auto entry = [&](const mlir::PassRegistryEntry &pass, bool isUpstream) {
    auto described = std::make_unique<wire::CatalogEntryT>(
        entryOf(pass.getPassArgument(), pass.getPassDescription().trim()));
    described->isUpstream = isUpstream;
    described->isPipeline = mlir::PassPipelineInfo::lookup(described->name);
    if (request.withPassOptions)
      for (const wire::PassOptionT &option : optionsOf(pass))
        described->passOptions.push_back(
            std::make_unique<wire::PassOptionT>(option));
    return described;
  };
  wire::CatalogT catalog;
  for (const Preset &preset : presets())
    catalog.presets.push_back(
        std::make_unique<wire::CatalogEntryT>(describe(preset)));
  for (const PassSpec &pass : ourPasses())
    catalog.passes.push_back(entry(*findRegistered(pass.name), false));
  for (const mlir::PassRegistryEntry *pass : upstreamPasses())
    catalog.passes.push_back(entry(*pass, true));
  return catalog;
}

/// Writes the state's module, or a part of it, to the request's path.
template <class Request>
llvm::Error write(mlir::ModuleOp module, const Request &request,
                  const State &state, const Timeline &timeline) {
  DiagnosticLog log(*module.getContext(), timeline.source().files,
                    request.step.pass());
  if (mlir::failed(writeModel(module, request.path)))
    return log.takeError(request.path, &state);
  return llvm::Error::success();
}

Expected<wire::ExtractedT> extract(const Timeline &timeline,
                                   const wire::ExtractT &request,
                                   const State &state) {
  auto module = extractOps(state.capture(), request.ops);
  if (!module)
    return module.takeError();
  if (request.path.empty())
    return wire::ExtractedT{.text = listBriefly(**module)};
  if (llvm::Error error = write(**module, request, state, timeline))
    return error;
  return wire::ExtractedT();
}

void serveTensors(Server &server,
                  const std::shared_ptr<inspection::Inspector> &inspector) {
  server.on<wire::GetTensorSummaryT>(
      std::bind_front(&inspection::Inspector::summarize, inspector));
  server.on<wire::GetSparsityT>(
      std::bind_front(&inspection::Inspector::sparsity, inspector));
  server.on<wire::GetSliceT>(
      std::bind_front(&inspection::Inspector::slice, inspector));
  server.on<wire::GetQuantReportT>(
      std::bind_front(&inspection::Inspector::quantReport, inspector));
  server.on<wire::SaveTensorT>(
      std::bind_front(&inspection::Inspector::save, inspector));
}

} // namespace

void serveRequests(Server &server, Timeline &timeline) {
  auto inspector = std::make_shared<inspection::Inspector>(timeline);
  serveTensors(server, inspector);
  serveScales(server, inspector);
  for (auto serve : {serveExplain, serveBisect})
    serve(server, timeline);
  Timeline::Report report = std::bind_front(&Server::report, &server);
  std::function<void()> forgetLoss = serveCompare(server, timeline);
  server.on<wire::LoadT>(
      [&timeline, inspector, forgetLoss, report](const wire::LoadT &request) {
        inspector->forget();
        forgetLoss();
        return timeline.load(request, report);
      });
  onState<wire::RunModelT, wire::RunReportT>(
      server, timeline,
      [&timeline, report](const wire::RunModelT &request, const State &state) {
        return runModel(request, state, timeline.source(), report);
      });
  onState<wire::RunProgramT, wire::ProgramReportT>(
      server, timeline,
      [&timeline, report](const wire::RunProgramT &request,
                          const State &state) {
        return runAsProgram(request, state, timeline.source(), report);
      });
  server.on<wire::GetCourseT>(
      [&](const auto &request) { return timeline.course(request.pass); });
  server.on<wire::GetCatalogT>(describeCatalog);
  onState<wire::GetSnapshotT, const wire::SnapshotT *>(
      server, timeline,
      [](const auto &, const State &state) {
        return &state.capture().snapshot;
      },
      &Timeline::outline);
  onState<wire::GetTextT, wire::TextT>(
      server, timeline,
      [](const wire::GetTextT &request, const State &state) {
        return listGraph(state.capture(), request.graph);
      },
      &Timeline::outline);
  onState<wire::ExportT, wire::DoneT>(
      server, timeline,
      [&](const wire::ExportT &request,
          const State &state) -> Expected<wire::DoneT> {
        if (llvm::Error error = write(state.module(), request, state, timeline))
          return error;
        return wire::DoneT();
      });
  onState<wire::ExtractT, wire::ExtractedT>(
      server, timeline, std::bind_front(extract, std::cref(timeline)));
}

} // namespace irscope
