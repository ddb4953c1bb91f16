#pragma once

#include "passes/compare/Blame.h"

namespace irscope::comparison {

/// Why a suspect loses what it does, in terms of the user's model.
struct Diagnosis {
  /// "outlier-channel", "shared-scale"…
  std::string kind;
  /// Of the suspect's tensors, the one at which the harm enters.
  mlir::Value tensor;
  /// The other tensor that sets its scale, if one does.
  mlir::Value setter;
  std::string message;
  /// The kinds of fix worth trying, best first. kRecalibrate is one too.
  std::vector<std::string> fixes;
  /// For a clip: "MIN:MAX", or empty to leave the range to the fix.
  std::string clipRange;
};

constexpr const char *kRecalibrate = "recalibrate";

Diagnosis diagnose(const Blame &blame, const Suspect &suspect);

/// "11.1 dB"
std::string decibelText(double decibels);
/// "-1 to 2.5"
std::string rangeText(double min, double max);

} // namespace irscope::comparison
