#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "model/wire/Describe.h"

namespace irscope {
namespace {

QJsonObject stepJson(const wire::StepT &step, unsigned index) {
  QJsonArray rewrites, refusals;
  for (const auto &rewrite : step.rewrites)
    rewrites.append(QJsonObject{{"name", toJson(rewrite->name)},
                                {"caption", toJson(rewrite->caption)},
                                {"detail", toJson(rewrite->detail)},
                                {"site", toJson(rewrite->site)},
                                {"ops", qint64(rewrite->ops)}});
  for (const auto &refusal : step.refusals)
    refusals.append(
        QJsonObject{{"name", toJson(refusal->rewrite)},
                    {"reason", toJson(refusal->reason)},
                    {"needs_retraining", refusal->needsRetraining}});
  QJsonArray merges;
  for (const auto &merge : step.merges)
    merges.append(QJsonObject{{"op", toJson(merge->label)},
                              {"caption", toJson(merge->caption)}});
  return {{"index", qint64(index)},
          {"pass", toJson(step.pass)},
          {"status", QString(EnumNameStatus(step.status)).toLower()},
          {"function", toJson(step.scope)},
          {"part_of", toJson(step.partOf)},
          {"merges", merges},
          {"enabled", step.enabled},
          {"changed", step.changed},
          {"view_only", step.viewOnly},
          {"ops", qint64(step.ops)},
          {"rewrites", rewrites},
          {"refusals", refusals}};
}

std::string outcomeOf(const wire::StepT &step) {
  if (step.status != wire::Status::Done)
    return step.status == wire::Status::Failed ? "failed" : "not printed";
  if (step.isFile)
    return step.summary;
  if (!step.enabled)
    return "switched off";
  if (size_t count = step.rewrites.size())
    return std::to_string(count) + (count == 1 ? " rewrite" : " rewrites");
  std::string outcome = step.changed ? "changed" : "no change";
  if (step.changed && step.tracing == wire::Tracing::On)
    outcome += ", but not by patterns";
  if (size_t count = step.merges.size())
    outcome = std::to_string(count) + (count == 1 ? " fusion" : " fusions");
  return step.scope.empty() ? outcome : outcome + " in @" + step.scope;
}

} // namespace

int steps(const Invocation &invocation, Session &session) {
  const wire::TimelineT &timeline = session.timeline();
  unsigned last =
      invocation.step ? session.step().pass() : timeline.steps.size() - 1;
  if (invocation.json) {
    QJsonArray list;
    for (unsigned index = 0; index <= last; ++index)
      list.append(stepJson(*timeline.steps[index], index));
    printJson({{"origin", toJson(timeline.origin)},
               {"pipeline", toJson(timeline.pipeline)},
               {"offered_pipeline", toJson(timeline.offeredPipeline)},
               {"steps", list}});
    return 0;
  }
  std::vector<std::vector<std::string>> rows{{"step", "pass", "ops", ""}};
  for (unsigned index = 0; index <= last; ++index) {
    const wire::StepT &step = *timeline.steps[index];
    rows.push_back(
        {std::to_string(index), step.pass,
         step.status == wire::Status::Done ? std::to_string(step.ops) : "",
         outcomeOf(step)});
    unsigned number = 0;
    if (invocation.rewrites)
      for (const auto &rewrite : step.rewrites)
        rows.push_back({wire::stepText({index, ++number}), "  " + rewrite->name,
                        std::to_string(rewrite->ops),
                        step.tracing == wire::Tracing::On
                            ? rewrite->caption
                            : rewrite->caption + "  [" + rewrite->site + "]"});
    if (invocation.rewrites)
      for (const auto &merge : step.merges)
        rows.push_back({"", "  " + merge->name, "", merge->caption});
  }
  printLine(timeline.origin);
  printTable(rows);
  if (!timeline.offeredPipeline.empty() && timeline.pipeline.empty())
    printLine("The file names a pipeline, which --pipeline runs: " +
              timeline.offeredPipeline);
  return 0;
}

} // namespace irscope
