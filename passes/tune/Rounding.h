#pragma once

#include "model/tensor/Tensor.h"

namespace irscope {

/// One matrix product, whose results should stay as they are when its input and
/// its weights are rounded.
struct RoundingProblem {
  /// Rows of the input, in the float and in the quantized model.
  Tensor exactRows, roundedRows;
  /// The columns of those that the product reads.
  std::span<const int64_t> columns;
  /// channels × columns
  std::vector<float> weights;
  /// Each channel's weights must be whole steps, and at most `mostSteps`.
  std::vector<float> steps;
  float mostSteps;
  bool hasBias;
  /// How far the rows can be trusted: their ridges, relative to their variance.
  double roundingRidge, refitRidge;
};

struct Rounding {
  std::vector<float> weights;
  /// For each channel, the mean error that the new weights bring, and the one
  /// that comes with the input.
  std::vector<float> weightsError, inputError;
};

/// Fits the weights to the rounded input, and rounds them one at a time, so
/// that each makes up for the errors of those before it.
Rounding roundWeights(const RoundingProblem &problem);

} // namespace irscope
