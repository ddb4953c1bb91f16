#include "app/engine/Requests.h"

#include "app/engine/Originals.h"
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

#include "llvm/Support/Path.h"

#include <malloc.h>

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

/// A copy whose locations name the opened files without their folders, which
/// may say who made it, and where.
mlir::OwningOpRef<mlir::ModuleOp>
withoutFolders(mlir::ModuleOp module, llvm::ArrayRef<std::string> files) {
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([&](mlir::FileLineColRange loc) -> mlir::Attribute {
    llvm::StringRef name = loc.getFilename();
    for (llvm::StringRef file : files)
      if (file.starts_with("/") && name.starts_with(file))
        return mlir::FileLineColRange::get(
            loc.getContext(), name.substr(file.rtrim('/').rfind('/') + 1),
            loc.getStartLine(), loc.getStartColumn(), loc.getEndLine(),
            loc.getEndColumn());
    return loc;
  });
  mlir::OwningOpRef<mlir::ModuleOp> copy = module.clone();
  replacer.recursivelyReplaceElementsIn(*copy, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
  return copy;
}

/// Writes the state's module, or a part of it, to the request's path.
template <class Request>
llvm::Error write(mlir::ModuleOp module, const Request &request,
                  const State &state, const Timeline &timeline) {
  DiagnosticLog log(*module.getContext(), timeline.source().files,
                    request.step.pass());
  mlir::OwningOpRef<mlir::ModuleOp> copy;
  if (llvm::sys::path::extension(request.path).starts_with_insensitive(".mlir"))
    copy = withoutFolders(module, timeline.source().files);
  if (mlir::failed(writeModel(copy ? *copy : module, request.path)))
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

/// The client keeps a snapshot, and a large model is mostly only looked at, so
/// its capture is made again if it is needed.
void serveSnapshots(Server &server, Timeline &timeline) {
  constexpr unsigned kManyOps = 30'000;
  server.on<wire::GetSnapshotT>([&](const wire::GetSnapshotT &request)
                                    -> Expected<const wire::SnapshotT *> {
    Expected<StatePtr> state = timeline.outline(request.step);
    if (!state)
      return state.takeError();
    if (!(*state)->isCaptured() && (*state)->lineages().size() > kManyOps)
      server.afterReply([shown = *state] {
        shown->dropCapture();
        malloc_trim(0);
      });
    return &(*state)->capture().snapshot;
  });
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
  auto originals = std::make_shared<Originals>();
  server.on<wire::SaveTensorT>([=](const wire::SaveTensorT &request) {
    originals->spare(request.path);
    return inspector->save(request);
  });
  server.on<wire::LoadT>([=, &timeline](const wire::LoadT &request) {
    inspector->forget();
    forgetLoss();
    Expected<wire::TimelineT> loaded = timeline.load(request, report);
    if (loaded)
      originals->note(timeline.source(), *loaded);
    return loaded;
  });
  onState<wire::RunModelT, wire::RunReportT>(
      server, timeline,
      [=, &timeline](const wire::RunModelT &request, const State &state) {
        originals->spare(request.path);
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
  serveSnapshots(server, timeline);
  onState<wire::GetTextT, wire::TextT>(
      server, timeline,
      [](const wire::GetTextT &request, const State &state) {
        return listGraph(state.capture(), request.graph);
      },
      &Timeline::outline);
  onState<wire::ExportT, wire::DoneT>(
      server, timeline,
      [=, &timeline](const wire::ExportT &request,
                     const State &state) -> Expected<wire::DoneT> {
        originals->spare(request.path);
        if (llvm::Error error = write(state.module(), request, state, timeline))
          return error;
        return wire::DoneT();
      });
  onState<wire::ExtractT, wire::ExtractedT>(
      server, timeline,
      [=, &timeline](const wire::ExtractT &request, const State &state) {
        originals->spare(request.path);
        return extract(timeline, request, state);
      });
}

} // namespace irscope
