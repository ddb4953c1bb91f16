#include "ui/document/Variants.h"

#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"
#include "model/wire/Steps.h"

namespace irscope {
namespace {

auto &listFor(auto &source, const std::string &nameOrSite) {
  return nameOrSite.find('@') == std::string::npos ? source.disabled
                                                   : source.skips;
}

} // namespace

bool isInEffect(const wire::SourceT &source, const std::string &nameOrSite) {
  return !std::ranges::count(listFor(source, nameOrSite), nameOrSite);
}

void setInEffect(wire::SourceT &source, const std::string &nameOrSite,
                 bool on) {
  if (on)
    std::erase(listFor(source, nameOrSite), nameOrSite);
  else if (isInEffect(source, nameOrSite))
    listFor(source, nameOrSite).push_back(nameOrSite);
}

std::unique_ptr<wire::SourceT>
baselineFor(const Comparison &comparison, const wire::SourceT &source,
            const std::vector<std::string> &earlierFiles) {
  auto baseline = std::make_unique<wire::SourceT>(source);
  if (comparison.kind == Comparison::Toggled)
    setInEffect(*baseline, comparison.toggled,
                !isInEffect(source, comparison.toggled));
  else if (comparison.kind == Comparison::EarlierVersion) {
    baseline->files = earlierFiles;
    baseline->editedText.clear();
  } else
    baseline.reset();
  return baseline;
}

wire::StepId baseStep(const Comparison &comparison,
                      const wire::TimelineT &timeline, wire::StepId step) {
  if (comparison.kind == Comparison::StepBefore)
    return wire::stepBefore(step);
  if (comparison.kind == Comparison::Pinned)
    return wire::clampStep(timeline, comparison.pinned);
  return wire::baselineOf(step);
}

void giveTitles(Frame &frame, const Comparison &comparison,
                const wire::SourceT &source, const wire::TimelineT &timeline) {
  frame.comparison = comparison.kind;
  if (comparison.kind == Comparison::Pinned) {
    frame.beforeTitle = stepTitle(timeline, frame.beforeStep);
    frame.afterTitle = stepTitle(timeline, frame.step);
  } else if (comparison.kind == Comparison::Toggled) {
    frame.beforeTitle = "Without " + comparison.toggled;
    frame.afterTitle = "With " + comparison.toggled;
    if (!isInEffect(source, comparison.toggled))
      std::swap(frame.beforeTitle, frame.afterTitle);
  } else if (comparison.kind == Comparison::EarlierVersion) {
    frame.beforeTitle = "Earlier version";
    frame.afterTitle = "Current version";
  }
  if (wire::isBaseline(frame.beforeStep) &&
      timeline.baselineDone < frame.step.pass())
    frame.beforeTitle +=
        (timeline.baselineNext == wire::Status::Waiting ? ", waiting for "
                                                        : ", stopped by ") +
        timeline.steps[timeline.baselineDone + 1]->pass;
}

std::string stepTitle(const wire::TimelineT &timeline, wire::StepId id) {
  if (id.pass() == 0)
    return "Input";
  const wire::StepT &step = *timeline.steps[id.pass()];
  return "Step " + wire::stepText(id) + ", " +
         (id.rewrite()  ? step.rewrites[id.rewrite() - 1]->name
          : step.isFile ? std::filesystem::path(step.pass).filename().string()
                        : step.pass);
}

} // namespace irscope
