// A workspace. What can be read can be saved, and saving again changes nothing.
// The files that it names are not opened.

#include "model/Error.h"
#include "tests/fuzz/Mutator.h"
#include "tests/fuzz/Target.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QFile>

namespace irscope::fuzz {
namespace {

wire::TimelineT someTimeline() {
  wire::TimelineT timeline;
  for (const char *pass : {"", "tfl-optimize", "calibrate", "tfl-optimize"}) {
    auto &step = timeline.steps.emplace_back(std::make_unique<wire::StepT>());
    step->pass = pass;
    step->rewrites.resize(2);
    for (auto &rewrite : step->rewrites)
      rewrite = std::make_unique<wire::RewriteT>();
  }
  return timeline;
}

QByteArray saved(const Workspace &workspace, const std::string &path) {
  writeWorkspace(workspace, path);
  QFile file(QString::fromStdString(path));
  return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

std::string mutate(std::string bytes, Dice &dice) {
  return mutateText(std::move(bytes), dice);
}

void testOne(std::string_view bytes) try {
  static const wire::TimelineT timeline = someTimeline();
  std::string path = scratchFile("notes.irscope", bytes);
  Workspace workspace = readWorkspace(path);
  saved(workspace, path);
  try {
    if (QByteArray first = saved(readWorkspace(path), path);
        first != saved(readWorkspace(path), path))
      fault("the workspace changes each time that it is saved");
  } catch (const Error &error) {
    fault(error.what());
  }
  if (auto step = findStep(timeline, workspace.place.step))
    nameOf(timeline, *step);
  for (const Setup *setup : workspace.setups()) {
    setup->needsConsentFor();
    setup->resolved(timeline);
  }
} catch (const Error &) {
  return;
}

} // namespace irscope::fuzz
