#pragma once

#include "model/wire/Explain_generated.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace irscope::explanation {

using wire::Harm;
using wire::Remedy;

/// Of two findings that do the same kind of harm, the earlier kind is worse.
enum class Kind {
  Rejected,
  NotLowered,
  NotFinite,
  BiasOverflow,
  BiasScale,
  FewLevels,
  /// A requantize that loses the signal. It names the conflict, and so comes
  /// before the wide ranges that follow from it.
  LossyRequantize,
  WideRange,
  FlexOp,
  CustomOp,
  UnrolledLoop,
  FloatIsland,
  NotFused,
  RedundantTranspose,
  Requantize,
  NeedlessOp,
  DeadChannel,
  Pending
};

/// Our rewrites that would remove a finding, and the passes that hold them.
struct Cure {
  std::vector<std::string> rewrites, passes;
};

/// As wire::Finding, of the ops of one module.
struct Finding {
  Kind kind;
  Harm harm;
  mlir::Operation *op;
  std::string message;
  std::string fix;
  Remedy remedy = Remedy::Unknown;
  mlir::Operation *cause = nullptr;
  std::string causeRole;
  std::vector<mlir::Operation *> related;
  std::string rewrite;
  std::shared_ptr<const Cure> cure;
  /// Orders findings of one kind: more is worse.
  double weight = 0;
  /// Findings of one kind and harm are repeats if this is the same too.
  std::string likeness;
  /// In the middle of a pipeline: it was only passing if a later step removes
  /// this op.
  mlir::Operation *endsWith = nullptr;
};

using Findings = std::vector<Finding>;

class WeightFigures;

// Each adds to `found`, in time linear in the function and its weights.
void findFloatIslands(mlir::func::FuncOp function, Findings &found);
void findRequantizes(mlir::func::FuncOp function, WeightFigures &weights,
                     Findings &found);
void findWideRanges(mlir::func::FuncOp function, WeightFigures &weights,
                    Findings &found);
void findInWeights(mlir::func::FuncOp function, WeightFigures &weights,
                   Findings &found);
void findTransposes(mlir::func::FuncOp function, Findings &found);
void findUnrolledLoops(mlir::func::FuncOp function, Findings &found);
/// What TFLite would reject, or cannot run without further kernels.
void findUnrunnable(mlir::func::FuncOp function, Findings &found);

/// A tf op that a .tflite file cannot hold as it is.
bool isUnlowered(mlir::Operation *op);

/// "1 op", "3 ops"
inline std::string counted(size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace irscope::explanation
