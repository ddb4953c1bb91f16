#pragma once

#include "model/dialect/common/Quantization.h"

#include <functional>
#include <span>
#include <vector>

namespace irscope {

/// How a tensor's values are spread over a range that is known beforehand. Its
/// size does not depend on their number, nor its counts on their order.
class Histogram {
public:
  static constexpr size_t kBins = 2048;

  /// Values outside `range` will count as its ends.
  explicit Histogram(Range range, size_t bins = kBins);

  /// Several threads may add at once. A NaN counts as the range's lower end.
  void add(std::span<const float> values);

  /// The range that leaves out at most `100 - percent` percent of the values at
  /// either end.
  Range percentileRange(double percent) const;
  /// The range with the least sum of squared errors, from rounding to integers
  /// of this width and from clipping.
  /// Clipping counts `clipWeight` times, and `unseen` may add a convex error.
  Range leastErrorRange(unsigned bits = 8, double clipWeight = 1,
                        const std::function<double(Range)> &unseen = {}) const;

private:
  double edge(size_t bin) const;

  Range m_range;
  /// Without zeros, which every scale holds exactly.
  std::vector<uint64_t> m_counts;
  uint64_t m_zeros = 0;
};

} // namespace irscope
