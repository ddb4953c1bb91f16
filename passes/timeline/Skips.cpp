#include "passes/timeline/Skips.h"

#include "model/wire/Describe.h"
#include "model/wire/Steps.h"
#include "passes/catalog/Catalog.h"
#include "passes/rewrite/Site.h"

#include "llvm/ADT/StringSet.h"

namespace irscope {
namespace {

uint64_t opOf(const RewriteSite &site, const Inputs &inputs) {
  for (const auto &[id, name] : inputs.names())
    if (name == site.op)
      return id;
  if (uint64_t id = site.spelledId())
    return id;
  auto port = wire::findTensor(inputs.last->capture().snapshot, site.op);
  return port ? port->op() : 0;
}

} // namespace

llvm::Error checkSkips(const wire::SourceT &source) {
  for (const std::string &text : source.skips) {
    std::optional<RewriteSite> site = RewriteSite::parse(text);
    if (!site)
      return llvm::createStringError("a skip is REWRITE@OP, not '" + text +
                                     "'");
    if (!isRewriteName(site->rewrite))
      return llvm::createStringError("there is no rewrite '" + site->rewrite +
                                     "' to skip");
  }
  return llvm::Error::success();
}

void assignSkips(const wire::SourceT &source, const Inputs &inputs,
                 Plan &plan) {
  if (!inputs.last)
    return;
  for (const std::string &text : source.skips) {
    RewriteSite site = *RewriteSite::parse(text);
    uint64_t op = opOf(site, inputs);
    for (PlannedPass &pass : plan.passes)
      for (const auto &rewrite : pass.step.switches)
        if (op && rewrite->name == site.rewrite)
          pass.skips[siteKey(site.rewrite, op, site.turn)] = text;
  }
}

void warnOfIdleSkips(const wire::SourceT &source, wire::TimelineT &timeline) {
  if (wire::lastDone(timeline) + 1 < timeline.steps.size())
    return;
  llvm::StringSet<> met;
  for (const auto &step : timeline.steps)
    for (const auto &skipped : step->skipped)
      met.insert(skipped->site);
  for (const std::string &text : source.skips)
    if (!met.contains(text))
      timeline.diagnostics.push_back(
          std::make_unique<wire::DiagnosticT>(wire::DiagnosticT{
              .severity = wire::Severity::Warning,
              .message =
                  "skipping " + text +
                  " has no effect: the rewrite is not tried at that op"}));
}

} // namespace irscope
