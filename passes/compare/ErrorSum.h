#pragma once

#include "model/tensor/Tensor.h"

#include <cmath>
#include <optional>

namespace irscope::comparison {

/// Any tensor as f32: dequantized, with complex numbers in two parts, and
/// strings as numbers that tell them apart.
Tensor numbersOf(const Tensor &tensor);
/// 10 log10(1 / ratio): infinite for no noise.
double decibels(double noiseToSignal);

/// How a tensor divides into channels.
struct ChannelAxis {
  /// The last axis, unless the values differ far more in size along another.
  static ChannelAxis of(const Tensor &numbers);

  /// -1 when it is all one channel.
  int axis = -1;
  /// The channels are shares of a whole, as after a softmax. A small one then
  /// matters little.
  bool areShares = false;
};

/// Sums how far tensors lie from their references, for each channel.
class ErrorSum {
public:
  struct Channel {
    double signal = 0, noise = 0;
    /// Of the reference.
    float min = INFINITY, max = -INFINITY;
    int64_t count = 0, nonzero = 0;

    float reach() const { return count ? std::max(-min, max) : 0; }
    void merge(const Channel &other);
  };

  ErrorSum() = default;
  explicit ErrorSum(ChannelAxis axis) : m_axis(axis) {}

  /// Both are f32. Infinities and NaNs that are in both are no error; any other
  /// is an infinite one, as is a difference in size.
  void add(const Tensor &reference, const Tensor &value);
  void merge(const ErrorSum &other);

  ChannelAxis axis() const { return m_axis; }
  const std::vector<Channel> &channels() const { return m_channels; }
  Channel whole() const;
  /// Infinite when the two are equal.
  double sqnrDb() const;

  /// The mean of each channel's noise over its own power, so that large
  /// channels do not hide ruined small ones. A nearly dead channel's power has
  /// a floor, and no channel counts as much worse than lost.
  double relativeNoise() const { return relativeNoise(*this); }
  /// The same for the noise of `other`, against these references.
  double relativeNoise(const ErrorSum &other) const;
  /// Nothing when there is only one, they are shares, or there is no error.
  std::optional<size_t> worstChannel() const;

private:
  std::vector<double> ratiosOf(const ErrorSum &other) const;

  ChannelAxis m_axis;
  std::vector<Channel> m_channels;
};

} // namespace irscope::comparison
