#pragma once

#include "passes/compare/Measurement.h"

/// Telling a wrong result from one that is only rounded differently.
namespace irscope::bisection {

/// A ratio of noise to signal that reordered float arithmetic stays below, in
/// all but ill-conditioned models: 80 dB.
inline constexpr double kReorderingNoise = 1e-8;

/// Whether `after` rounds values in a way that `before` does not.
bool quantizes(const wire::SnapshotT &before, const wire::SnapshotT &after);

/// These take a measurement of the outputs and of scoresOf().
double worstNoise(const comparison::Measurement &measured);
/// Whether any of them differ by more than the earlier state's own do when its
/// inputs are rounded differently.
bool exceedsRounding(const comparison::Duet &duet,
                     const comparison::Measurement &measured);

struct Miscomputed {
  comparison::TensorPair tensor;
  comparison::ErrorSum error;
};

/// In a step that quantizes: an op that would compute something else even if
/// nothing were rounded, and that causes much of the step's error.
std::optional<Miscomputed>
findMiscomputed(const comparison::Duet &duet,
                const comparison::Measurement &measured);

} // namespace irscope::bisection
