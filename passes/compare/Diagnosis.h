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
  /// The tensor to equalize, when that is not the one at fault.
  mlir::Value equalized;
  /// Set when nothing is amiss with the tensor itself: its own SQNR.
  std::optional<double> ordinaryDb;
};

constexpr const char *kRecalibrate = "recalibrate";

/// What tells two ops of one kind apart, as sentences that each follow a space.
std::string contrastOps(mlir::Operation *was, mlir::Operation *is);

Diagnosis diagnose(const Blame &blame, const Suspect &suspect);
/// The part of it for a suspect of that kind.
Diagnosis diagnoseActivations(const Blame &blame, const Suspect &suspect);

} // namespace irscope::comparison
