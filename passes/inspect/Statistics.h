#pragma once

#include "model/wire/Tensors_generated.h"
#include "passes/inspect/Elements.h"

#include <cmath>

namespace irscope::inspection {

/// Counts values in narrow bins, which merge in pairs as the range grows, so
/// that it need not be known beforehand.
class FineBins {
public:
  /// All values are multiples of `spacing`, unless that is 0.
  explicit FineBins(double spacing) : m_spacing(spacing), m_width(spacing) {}

  /// `min` and `max` cover these values and all earlier ones.
  void add(std::span<const double> values, double min, double max);
  double width() const { return m_width; }
  /// Its bins must each be a whole number of these.
  void countInto(wire::HistogramT &histogram) const;

private:
  int64_t binOf(double value) const;
  void cover(double min, double max);

  double m_spacing, m_width;
  int64_t m_first = 0;
  std::vector<int64_t> m_counts;
};

/// Gathers the statistics and the histogram of any number of samples.
class DistributionSum {
public:
  explicit DistributionSum(double spacing) : m_bins(spacing) {}

  void add(const Elements &elements);
  /// About sixty bins, with zero on an edge, that cover the range of `other`
  /// too, which must have the same spacing. Each holds equally many multiples
  /// of the spacing, so that integers do not form a comb.
  wire::DistributionT result(const DistributionSum &other) const;

private:
  void add(std::vector<double> values);

  std::optional<Shape> m_shape;
  wire::StatisticsT m_statistics;
  double m_min = INFINITY, m_max = -INFINITY, m_finite = 0, m_squares = 0;
  FineBins m_bins;
};

/// Sums how far values lie from their references.
class ErrorSum {
public:
  void add(double reference, double value) {
    double error = std::abs(value - reference);
    if (!std::isfinite(error)) {
      m_changed +=
          value != reference && !(std::isnan(value) && std::isnan(reference));
      return;
    }
    ++m_count;
    m_changed += error != 0;
    m_signal += reference * reference;
    m_noise += error * error;
    m_largest = std::max(m_largest, error);
  }
  /// The two must be equally long.
  void add(const Elements &references, const Elements &values);
  wire::DifferenceT result() const;

private:
  int64_t m_count = 0, m_changed = 0;
  double m_signal = 0, m_noise = 0, m_largest = 0;
};

/// Whether the two are views of the same data.
bool isSameArray(const Tensor &a, const Tensor &b);

} // namespace irscope::inspection
