#include "passes/inspect/Statistics.h"

#include "model/Hash.h"

#include <bit>
#include <cfloat>

namespace irscope::inspection {
namespace {

/// The half keeps the largest value from having a bin to itself.
constexpr double kBins = 59.5;
/// Keeps a value that lies on an edge from rounding into the bin below.
constexpr double kEdgeSlack = 1e-9;

constexpr double kFineBins = 8192;
/// The narrowest bin, as a share of the largest value.
constexpr double kFinest = 0x1p-40;

wire::HistogramT binsFor(double min, double max, double unit) {
  wire::HistogramT bins;
  double largest = std::max(std::abs(min), std::abs(max));
  double wanted = max / kBins - min / kBins;
  if (wanted <= largest * 1e-12)
    wanted = std::isnormal(largest / kBins) ? largest / kBins : 1;
  bins.width =
      unit > wanted * kFinest ? std::ceil(wanted / unit) * unit : wanted;
  double first = std::floor(min / bins.width + kEdgeSlack);
  bins.low = first * bins.width;
  bins.counts.resize(size_t(max / bins.width + kEdgeSlack - first) + 1);
  return bins;
}

} // namespace

int64_t FineBins::binOf(double value) const {
  // Without SSE4, std::floor is a call.
  double place = value / m_width + (m_spacing > 0 ? kEdgeSlack : 0);
  auto bin = int64_t(place);
  return bin - (double(bin) > place);
}

void FineBins::cover(double min, double max) {
  double least = std::max({max / kFineBins - min / kFineBins,
                           std::max(-min, max) * kFinest, DBL_MIN});
  if (m_width <= 0)
    m_width = std::ldexp(1, std::ilogb(least));
  int doublings = 0;
  for (; m_width < least; m_width *= 2)
    ++doublings;
  int64_t first = binOf(min), last = binOf(max);
  if (doublings == 0 && first == m_first && last - first + 1 == m_counts.size())
    return;
  std::vector<int64_t> counts(last - first + 1);
  for (int64_t bin = 0; bin < m_counts.size(); ++bin)
    counts[std::clamp((m_first + bin) >> std::min(doublings, 63), first, last) -
           first] += m_counts[bin];
  m_first = first;
  m_counts = std::move(counts);
}

void FineBins::add(std::span<const double> values, double min, double max) {
  cover(min, max);
  int64_t *counts = m_counts.data(), first = m_first;
  for (double value : values)
    ++counts[binOf(value) - first];
}

void FineBins::countInto(wire::HistogramT &histogram) const {
  double first = std::round(histogram.low / histogram.width);
  double last = histogram.counts.size() - 1;
  for (size_t bin = 0; bin < m_counts.size(); ++bin) {
    double middle = (m_first + double(bin) + 0.5) * (m_width / histogram.width);
    histogram.counts[int(std::clamp(std::floor(middle) - first, 0.0, last))] +=
        m_counts[bin];
  }
}

void DistributionSum::add(const Elements &elements) {
  if (!m_shape)
    m_shape = elements.tensor().shape();
  m_statistics.count += elements.size();
  for (int64_t first = 0; first < elements.size(); first += Elements::kPiece)
    add(elements.piece(first));
}

void DistributionSum::add(std::vector<double> values) {
  wire::StatisticsT &total = m_statistics;
  std::erase_if(values, [&](double value) {
    if (std::isfinite(value))
      return false;
    ++(std::isnan(value) ? total.nans : total.infinities);
    return true;
  });
  if (values.empty())
    return;

  double sum = 0, squares = 0, count = values.size(), min = m_min, max = m_max;
  for (double value : values) {
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value;
    total.zeros += value == 0;
    total.negatives += value < 0;
    total.checksum += Hash().add(std::bit_cast<uint64_t>(value));
  }
  total.min = m_min = min;
  total.max = m_max = max;
  m_bins.add(values, min, max);
  // Pieces are merged about their own means, which keeps a small deviation
  // exact beside a large mean.
  double mean = sum / count, shift = mean - total.mean;
  for (double value : values)
    squares += (value - mean) * (value - mean);
  m_squares += squares + shift * m_finite / (m_finite + count) * count * shift;
  m_finite += count;
  total.mean += shift * (count / m_finite);
  total.deviation = std::sqrt(m_squares / m_finite);
}

wire::DistributionT
DistributionSum::result(const DistributionSum &other) const {
  wire::DistributionT result;
  result.shape = m_shape.value_or(Shape());
  result.statistics = std::make_unique<wire::StatisticsT>(m_statistics);
  result.histogram = std::make_unique<wire::HistogramT>(
      binsFor(std::min(m_statistics.min, other.m_statistics.min),
              std::max(m_statistics.max, other.m_statistics.max),
              std::max(m_bins.width(), other.m_bins.width())));
  m_bins.countInto(*result.histogram);
  return result;
}

wire::DifferenceT ErrorSum::result() const {
  wire::DifferenceT result;
  result.changed = m_changed;
  result.largest = m_largest;
  result.rms = m_count ? std::sqrt(m_noise / m_count) : 0;
  result.sqnrDb = m_noise > 0 ? 10 * std::log10(m_signal / m_noise) : INFINITY;
  return result;
}

void ErrorSum::add(const Elements &references, const Elements &values) {
  for (int64_t first = 0; first < values.size(); first += Elements::kPiece) {
    std::vector<double> old = references.piece(first),
                        now = values.piece(first);
    for (size_t i = 0; i < now.size(); ++i)
      add(old[i], now[i]);
  }
}

bool isSameArray(const Tensor &a, const Tensor &b) {
  const Quantization *p = a.quantization(), *q = b.quantization();
  return a.bytes().data() == b.bytes().data() && a.dtype() == b.dtype() &&
         a.shape() == b.shape() && (p && q ? *p == *q : p == q);
}

} // namespace irscope::inspection
