#include "passes/scales/History.h"

#include "model/wire/Baseline.h"
#include "model/wire/Describe.h"

#include "llvm/Support/Path.h"

namespace irscope::scales {

using inspection::Site;

Site firstPass(Timeline &timeline, Site site, Holds holds) {
  for (std::optional<Site> earlier = passBefore(timeline, site);
       earlier && holds(*earlier); earlier = passBefore(timeline, site))
    site = *earlier;
  return site;
}

std::vector<uint32_t> rewritesOn(Timeline &timeline, wire::StepId step,
                                 uint64_t op) {
  std::vector<uint32_t> rewrites;
  if (wire::isBaseline(step))
    return rewrites;
  for (const wire::Event &event : timeline.step(step.pass()).events)
    if (event.op() == op && event.rewrite() &&
        (!step.rewrite() || event.rewrite() <= step.rewrite()))
      rewrites.push_back(event.rewrite());
  return rewrites;
}

wire::StepId firstRewrite(Timeline &timeline, const Site &site, uint64_t op,
                          Holds holds) {
  uint32_t pass = site.step.pass();
  std::vector<uint32_t> rewrites = rewritesOn(timeline, site.step, op);
  if (rewrites.empty())
    return {pass, 0};
  // Each trial replays the pass, and after the last one it is known to hold.
  auto found = std::partition_point(
      rewrites.begin(), rewrites.end() - 1, [&](uint32_t rewrite) {
        std::optional<Site> then = counterpart(timeline, site, {pass, rewrite});
        return !then || !holds(*then);
      });
  return {pass, *found};
}

std::optional<Range> rangeAt(const Site &site) {
  const wire::SnapshotT &snapshot = site.state->capture().snapshot;
  int index = wire::findValue(snapshot, site.port);
  if (index < 0 || !snapshot.values[index]->hasRange)
    return std::nullopt;
  return Range{snapshot.values[index]->rangeMin,
               snapshot.values[index]->rangeMax};
}

const wire::RewriteT *rewriteAt(Timeline &timeline, wire::StepId step) {
  return step.rewrite()
             ? timeline.step(step.pass()).rewrites[step.rewrite() - 1].get()
             : nullptr;
}

void mentionStep(Stage &stage, Timeline &timeline, wire::StepId step) {
  const wire::StepT &pass = timeline.step(step.pass());
  const wire::RewriteT *rewrite = rewriteAt(timeline, step);
  std::string name = rewrite       ? rewrite->name
                     : pass.isFile ? llvm::sys::path::filename(pass.pass).str()
                                   : pass.pass;
  stage << stepLink(step) << " (" + name + ")";
}

} // namespace irscope::scales
