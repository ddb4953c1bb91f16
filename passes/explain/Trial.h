#pragma once

#include "passes/explain/Finding.h"
#include "passes/rewrite/Rewrite.h"
#include "passes/timeline/State.h"

namespace irscope::explanation {

/// What our rewrites make of a state, found by running them on a clone. Its ops
/// are the state's own; one that only the clone has is null.
struct Trial {
  struct Application {
    mlir::Operation *op;
    std::string rewrite, caption;
  };
  /// Applications of which the later ones build on the earlier.
  struct Chain {
    std::vector<Application> applications;
    Cure cure;
    int opsSaved = 0;
  };
  struct Refusal {
    std::string rewrite;
    Refused refused;
  };

  static Trial of(const State &state);

  std::vector<Chain> chains;
  /// Those that stand once nothing more applies, in the order of the rewrites.
  llvm::DenseMap<mlir::Operation *, std::vector<Refusal>> refusals;
};

} // namespace irscope::explanation
