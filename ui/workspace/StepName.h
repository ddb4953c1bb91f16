#pragma once

#include "model/wire/Timeline_generated.h"

namespace irscope {

/// A step by its pass and rewrite, since its number changes when a preset does.
struct StepName {
  /// What counts when there is no pass, as for a file.
  unsigned index = 0;
  std::string pass;
  /// Which run of that pass, from 1.
  unsigned occurrence = 1;
  /// Its site, or else its number; empty for the end of the pass.
  std::string rewrite;

  bool operator==(const StepName &) const = default;
  /// "tfl-optimize, fuse-relu@conv1/Relu"
  std::string text() const;
};

StepName nameOf(wire::StepId step);
StepName nameOf(const wire::TimelineT &timeline, wire::StepId step);
/// Also finds a pass that has not run yet.
std::optional<unsigned> findPass(const wire::TimelineT &timeline,
                                 const StepName &name);
std::optional<wire::StepId> findStep(const wire::TimelineT &timeline,
                                     const StepName &name);

} // namespace irscope
