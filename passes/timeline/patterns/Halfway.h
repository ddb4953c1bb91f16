#pragma once

#include "passes/timeline/State.h"
#include "passes/timeline/patterns/Tracker.h"

namespace mlir {
class ConversionPatternRewriter;
} // namespace mlir

namespace irscope {

/// A copy of a module in the middle of a pass, which stands on its own but may
/// not verify.
///
/// A dialect conversion leaves replaced ops in place until it ends. The copy
/// lacks them, and their readers read what `conversion`, if given, has in their
/// place: through a cast if that was an array of another type.
Draft copyHalfway(const Draft &draft, const Tracker &tracker,
                  mlir::ConversionPatternRewriter *conversion);

} // namespace irscope
