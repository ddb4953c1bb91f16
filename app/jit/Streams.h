#pragma once

namespace irscope::jit {

/// Makes what is printed to standard output arrive within a moment, and before
/// a crash takes it along, without a write for each number.
void keepOutputFlowing();
/// See kBeginResult.
void beginResult();

} // namespace irscope::jit
