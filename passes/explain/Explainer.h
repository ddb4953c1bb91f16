#pragma once

#include "model/wire/Explain_generated.h"
#include "passes/timeline/Timeline.h"

namespace irscope {

/// The findings of a step, which need no data. A TensorFlow graph gets those of
/// the model that it converts to, at its own ops.
llvm::Expected<wire::ExplanationT> explain(Timeline &timeline,
                                           const wire::ExplainT &request);

} // namespace irscope
