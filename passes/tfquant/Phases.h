#pragma once

#include "passes/rewrite/PassSpec.h"
#include "passes/tfquant/Layers.h"

namespace irscope::tfquant {

// Before lifting.
Rewrite fakeQuantToCasts();
Rewrite roundTrainedWeights();
Rewrite foldScaleIntoLayer();
Rewrite foldShiftIntoBias();
/// Makes every constant a tf.Const.
Phase restoreConstants();

struct LiftOptions {
  OpSet opSet = OpSet::Tf;
  /// Lifts only layers with constant weights, and nothing after them.
  bool weightsAlone = false;
  bool dynamicRange = false;
  int64_t leastWeights = 0;
  bool needsLayers = false;
};
Phase liftLayers(const LiftOptions &options);

enum class Debugger : uint8_t {
  Unspecified,
  WholeModel,
  IntPerLayer,
  FloatPerLayer
};
Phase addDumps(Debugger debugger);
Phase removeDumps();

// Choosing scales.
Phase settleRanges(bool postTraining);
Phase castRanges();
Phase spreadScales();
Phase scaleConstants(bool perChannel);

// Making ops compute in integers.
Phase quantizeCalls();
Phase quantizeSameScaleOps(OpSet opSet);
Rewrite retypeElidedWeights();
Rewrite removeUnusedCasts();

// Replacing calls and casts with functions of integers.
Phase insertCastFunctions();
Phase writeIntegerFunctions(OpSet opSet);
Phase writeWeightOnlyFunctions(bool perChannel);

// Tidying integer arithmetic.
Rewrite skipNarrowingCast();
Rewrite mergeOffsets();

} // namespace irscope::tfquant
