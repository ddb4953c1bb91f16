#pragma once

#include "passes/compare/Pairing.h"

/// A saturated Softmax, Logistic or Tanh gives the same outputs for scores that
/// differ, so the scores are checked too.
namespace irscope::bisection {

/// What such an op reads, where it gives an output in both states.
std::vector<comparison::TensorPair> scoresOf(const comparison::Duet &duet);

/// The values of such a tensor, without what its reader ignores anyway.
Tensor significantPart(mlir::Value scores, const Tensor &values);

} // namespace irscope::bisection
