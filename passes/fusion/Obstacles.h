#pragma once

#include "passes/fusion/ByConstant.h"
#include "passes/rewrite/Rewrite.h"

namespace irscope {

/// Why `arithmetic` cannot fold into a layer that does not directly precede it.
/// No match unless a layer is a little further up, or it is a BatchNorm.
Outcome refuseForDistance(const ByConstant &arithmetic);

/// Why it cannot fold into `layer`, which applies an activation first.
Outcome refuseForActivation(const ByConstant &arithmetic,
                            mlir::Operation *layer);

} // namespace irscope
