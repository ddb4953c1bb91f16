#pragma once

#include "model/dialect/common/Quantization.h"
#include "passes/compare/ErrorSum.h"

namespace irscope::comparison {

/// The real values that a grid with one scale can hold.
Range rangeOfGrid(const Quantization &grid);
/// The f32 values that are left of f32 ones after quantizing to `grid`.
Tensor roundedTo(const Tensor &numbers, const Quantization &grid);

/// What rounding does to one tensor, when all before it is exact.
struct Rounding {
  Rounding() = default;
  explicit Rounding(ChannelAxis axis) : error(axis) {}

  /// `grid` has one scale.
  void add(const Tensor &numbers, const Quantization &grid);
  void merge(const Rounding &other);
  /// A guess at the harm, as a noise-to-signal ratio.
  double roughNoise() const;
  /// Of the values that are not 0: those that become 0.
  double vanishedShare() const;

  ErrorSum error;
  /// The values more than a step beyond the grid, and their part of the noise.
  int64_t clipped = 0;
  double clippingNoise = 0;
  int64_t vanished = 0;
};

} // namespace irscope::comparison
