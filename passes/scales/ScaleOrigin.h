#pragma once

#include "model/wire/Scales_generated.h"
#include "passes/inspect/Inspector.h"

namespace irscope::scales {

/// The range, weights or rule that set a tensor's scale, and the tensors that
/// share it. A float tensor is explained as it is quantized at the last step.
llvm::Expected<wire::ScaleOriginT>
scaleOrigin(inspection::Inspector &inspector,
            const wire::GetScaleOriginT &request);

} // namespace irscope::scales
