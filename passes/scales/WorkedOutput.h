#pragma once

#include "model/wire/Scales_generated.h"
#include "passes/inspect/Inspector.h"

namespace irscope::scales {

/// One element of a quantized op's result, in integers and beside its float
/// value. Another kind of op, or no data, is no failure: `missing` says why.
/// An element or a sample that does not exist is one.
llvm::Expected<wire::WorkedOutputT>
workedOutput(inspection::Inspector &inspector,
             const wire::GetWorkedOutputT &request);

} // namespace irscope::scales
