#pragma once

#include "model/wire/Timeline_generated.h"

#include <map>

namespace irscope {

/// One line of the timeline, or of a pass's list of switches.
struct Row {
  /// A Fold stands for a run of passes that changed nothing, and a Merge for
  /// ops that became one in a pass that has no rewrites. NoPatterns is all that
  /// an upstream pass without any unfolds into.
  enum Kind : uint8_t {
    File,
    Fold,
    Pass,
    Rewrite,
    Skipped,
    Merge,
    NoPatterns,
    Switch
  };

  uint32_t pass = 0;
  Kind kind = File;
  /// A rewrite's number, from 1; that of the rewrite before a skipped one; or
  /// the index of a merge or a switch.
  uint32_t index = 0;
  /// The passes in a fold; a skip's number, from 1; or how often a switch's
  /// rewrite applied.
  uint32_t count = 0;
  bool expanded = false;

  /// Ascends down the timeline, and names a row across reruns.
  auto key() const {
    return kind == Skipped ? std::tuple(pass, Rewrite, index, count)
                           : std::tuple(pass, kind, index, 0u);
  }
  bool isStep() const {
    return kind == File || kind == Pass || kind == Rewrite;
  }
  wire::StepId step() const { return {pass, kind == Rewrite ? index : 0}; }
  bool operator==(const Row &) const = default;
};

/// What is unfolded: the current pass, and whatever the user asked for.
struct Expansion {
  unsigned currentPass = 0;
  /// The user's choices, by pass; a fold goes by the first of its passes that
  /// has one.
  std::map<unsigned, bool> passes, folds;

  void toggle(const Row &row);
  /// Makes sure that the step has a row.
  void follow(wire::StepId step);
};

/// Whether a pass has rows under it, or will once it is traced.
bool unfolds(const wire::StepT &step);

/// A pass that the user has switched or set never goes into a fold.
std::vector<Row> timelineRows(const wire::TimelineT &timeline,
                              const wire::SourceT &source,
                              const Expansion &expansion);
/// Rewrites that applied or are off come before those that found nothing.
std::vector<Row> switchRows(const wire::TimelineT &timeline, unsigned pass);

/// The op count before a pass, or before one of its rewrites.
unsigned opsBefore(const wire::TimelineT &timeline, wire::StepId step);

} // namespace irscope
