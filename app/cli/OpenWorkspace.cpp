#include "app/cli/OpenWorkspace.h"

#include "app/cli/Output.h"
#include "ui/client/Engine.h"
#include "ui/workspace/WorkspaceFile.h"

namespace irscope {
namespace {

void merge(wire::SourceT &into, const wire::SourceT &given) {
  using Source = wire::SourceT;
  for (auto field : {&Source::pipeline, &Source::data, &Source::signature,
                     &Source::debugInfo, &Source::resize, &Source::mean,
                     &Source::scale, &Source::optTool})
    if (!(given.*field).empty())
      into.*field = given.*field;
  for (auto list : {&Source::disabled, &Source::skips, &Source::fixes,
                    &Source::inputNodes, &Source::outputNodes})
    std::ranges::copy(given.*list, std::back_inserter(into.*list));
  for (const auto &input : given.inputShapes) {
    std::erase_if(into.inputShapes,
                  [&](const auto &old) { return old->name == input->name; });
    into.inputShapes.push_back(std::make_unique<wire::InputShapeT>(*input));
  }
  std::ranges::copy(given.tracedSteps, std::back_inserter(into.tracedSteps));
  into.integerIo |= given.integerIo;
  if (given.chunk)
    into.chunk = given.chunk;
}

} // namespace

bool namesWorkspace(const Invocation &invocation) {
  const auto &files = invocation.source.files;
  bool names = std::ranges::any_of(files, isWorkspacePath);
  if (names && files.size() > 1)
    throw Error("a workspace names its own files, so it must be the only FILE");
  if (!names && invocation.note)
    throw Error("--note needs a workspace (.irscope)");
  return names;
}

void applyOptions(const Invocation &invocation, Workspace &workspace) {
  Place &place = workspace.place;
  if (invocation.note > workspace.notes.size())
    throw Error("there is no note " + std::to_string(invocation.note) +
                ": the workspace has " +
                std::to_string(workspace.notes.size()));
  if (invocation.note) {
    workspace.note = invocation.note;
    place = workspace.notes[invocation.note - 1].place;
  }
  const wire::SourceT &given = invocation.source;
  // The saved steps are those of the saved pipeline.
  if (!given.pipeline.empty() &&
      given.pipeline != place.setup.source.pipeline) {
    place.setup.options.clear();
    place = {.setup = place.setup, .view = place.view, .look = place.look};
  }
  merge(place.setup.source, withAbsolutePaths(given));
  for (const auto &option : given.options)
    place.setup.options.push_back(
        {nameOf({option->step, 0}), option->name, option->value});
  if (invocation.step)
    place.step = nameOf(*invocation.step);
  if (invocation.from)
    place.from = nameOf(*invocation.from);
  for (auto [own, typed] : {std::pair(&place.compare, &invocation.compare),
                            {&place.view, &invocation.view}})
    if (!typed->empty())
      *own = *typed;
}

void unfoldWorkspace(Invocation &invocation, Engine &engine) {
  if (!namesWorkspace(invocation))
    return;
  const wire::SourceT given = invocation.source;
  Workspace workspace = readWorkspace(given.files[0]);
  invocation.workspace = given.files[0];
  applyOptions(invocation, workspace);
  const Place &place = workspace.place;
  if (std::string what = place.setup.needsConsentFor();
      !what.empty() &&
      (place.setup.source.optTool.empty() ? given.pipeline : given.optTool)
          .empty())
    throw Error(given.files[0] + ": it asks to run " + what +
                ", which can start programs and write files; to allow that, "
                "name it yourself with " +
                (place.setup.source.optTool.empty() ? "--pipeline" : "--opt"));
  for (const std::string &sentence : workspace.staleSources())
    printError("warning: " + sentence);

  auto load = [&](const wire::SourceT &source, unsigned through) {
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>(source);
    request.runThrough = through;
    return engine.load(std::move(request), ProgressLine());
  };
  invocation.source = place.setup.resolved(load(place.setup.source, 0));
  auto find = [&](const StepName &name) {
    unsigned through =
        findPass(load(invocation.source, 0), name).value_or(UINT32_MAX);
    if (auto step = findStep(load(invocation.source, through), name))
      return *step;
    throw Error(given.files[0] + ": the saved step, " + name.text() +
                ", is not in this timeline; choose one with --step");
  };
  if (place.from && !invocation.from)
    invocation.from = find(*place.from);
  if (!invocation.step && place.step != StepName())
    invocation.step = find(place.step);
}

} // namespace irscope
