#pragma once

#include "passes/rewrite/Rewrite.h"

namespace irscope::canonical {

// Ops that give back a value that is already there.
Rewrite removeIdleOp();
Rewrite removeIdleBound();
Rewrite removeWholeUpdate();
Rewrite removeRecordedFakeQuant();
Rewrite cancelUnpackPack();
Rewrite cancelStorageCasts();
Rewrite foldMulByZero();

// Operands that have a simpler form.
Rewrite dropZeroBias();
Rewrite dropEmptyParts();
Rewrite narrowIndices();
Rewrite usePlainConstant();

// Work that a Reshape can do, and ranks that kernels do not take.
Rewrite addAxesByReshape();
Rewrite lowerTransposeRank();
Rewrite broadcastBeforeDiv();

// Loops.
Rewrite captureLoopInvariants();
Rewrite dropUnusedLoopValues();

} // namespace irscope::canonical
