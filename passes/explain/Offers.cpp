#include "passes/explain/Offers.h"

#include "passes/rewrite/Site.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope::explanation {

void offer(const Cure &cure, const wire::SourceT &source,
           const std::string &before, wire::FindingT &finding) {
  finding.offer = std::make_unique<wire::OfferT>();
  std::vector<std::string> &enable = finding.offer->enable;
  for (const std::string &name : source.disabled)
    if (llvm::is_contained(cure.rewrites, name) ||
        llvm::is_contained(cure.passes, name))
      enable.push_back(name);
  for (const std::string &skip : source.skips)
    if (auto site = RewriteSite::parse(skip);
        site && llvm::is_contained(cure.rewrites, site->rewrite))
      enable.push_back(skip);
  if (!enable.empty() && !source.pipeline.empty()) {
    finding.fix = "Switch " + llvm::join(enable, " and ") + " back on.";
    return;
  }
  // Several rewrites may have to take turns, which only their passes do.
  finding.offer->append =
      before +
      llvm::join(cure.rewrites.size() == 1 ? cure.rewrites : cure.passes, ",");
  finding.fix = "Add " + finding.offer->append + " to the pipeline.";
}

} // namespace irscope::explanation
