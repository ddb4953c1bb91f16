#pragma once

#include "model/dialect/common/Quantization.h"
#include "passes/inspect/Site.h"
#include "passes/scales/Account.h"

/// Finding the step at which a tensor came to be as it is.
namespace irscope::scales {

using Holds = llvm::function_ref<bool(const inspection::Site &)>;

/// The tensor in the first pass since which `holds` has been true of it.
inspection::Site firstPass(Timeline &timeline, inspection::Site site,
                           Holds holds);
/// The rewrite of that pass that made it true, found among those that touched
/// `op`; else the pass itself.
wire::StepId firstRewrite(Timeline &timeline, const inspection::Site &site,
                          uint64_t op, Holds holds);
/// The rewrites of `step`'s pass, up to `step`, that touched `op`.
std::vector<uint32_t> rewritesOn(Timeline &timeline, wire::StepId step,
                                 uint64_t op);

/// The calibrated range that a tensor has at its step.
std::optional<Range> rangeAt(const inspection::Site &site);

/// "step 31.4 (range-to-scale)", or the pass or file in the brackets.
void mentionStep(Stage &stage, Timeline &timeline, wire::StepId step);
/// Null unless the step is one rewrite.
const wire::RewriteT *rewriteAt(Timeline &timeline, wire::StepId step);

} // namespace irscope::scales
