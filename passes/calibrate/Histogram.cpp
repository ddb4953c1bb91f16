#include "passes/calibrate/Histogram.h"

#include <atomic>
#include <cmath>
#include <numeric>

namespace irscope {
namespace {

void addShared(uint64_t &total, uint64_t count) {
  if (count)
    std::atomic_ref(total).fetch_add(count, std::memory_order_relaxed);
}

/// For each number of bins that are cut off at the front, the squared error of
/// clipping their values, in squared bin widths.
template <class Iterator>
std::vector<double> clippingErrors(Iterator first, Iterator last) {
  std::vector<double> errors = {0};
  double count = 0, distance = 0;
  for (; first != last; ++first) {
    // Those already clipped move one bin further, and the new ones half a bin.
    auto added = double(*first);
    errors.push_back(errors.back() + 2 * distance + count + added / 3);
    distance += count + added / 2;
    count += added;
  }
  return errors;
}

template <class Iterator>
size_t binsHoldingAtMost(double most, Iterator first, Iterator last) {
  size_t bins = 0;
  for (double held = 0; first != last; ++first, ++bins) {
    held += double(*first);
    if (held > most)
      break;
  }
  return bins;
}

} // namespace

Histogram::Histogram(Range range, size_t bins)
    : m_range(range), m_counts(bins) {}

double Histogram::edge(size_t bin) const {
  return std::lerp(m_range.min, m_range.max,
                   double(bin) / double(m_counts.size()));
}

void Histogram::add(std::span<const float> values) {
  size_t bins = m_counts.size();
  double width = m_range.max - m_range.min;
  double perUnit = width > 0 ? double(bins) / width : 0;
  // Zeros go in a bin past the others.
  auto binOf = [bins, perUnit, least = m_range.min,
                last = double(bins - 1)](float value) {
    double at = std::min(std::max(0.0, (value - least) * perUnit), last);
    return value == 0 ? uint32_t(bins) : uint32_t(int32_t(at));
  };
  auto total = [&](size_t bin) -> uint64_t & {
    return bin == bins ? m_zeros : m_counts[bin];
  };
  if (values.size() < bins / 4) {
    for (float value : values)
      addShared(total(binOf(value)), 1);
    return;
  }
  std::vector<uint64_t> counts(bins + 1);
  for (float value : values)
    ++counts[binOf(value)];
  for (size_t bin = 0; bin <= bins; ++bin)
    addShared(total(bin), counts[bin]);
}

Range Histogram::percentileRange(double percent) const {
  std::vector<uint64_t> counts = m_counts;
  size_t zeroBin = 0;
  while (zeroBin + 1 < counts.size() && edge(zeroBin + 1) <= 0)
    ++zeroBin;
  counts[zeroBin] += m_zeros;
  double most = double(std::reduce(counts.begin(), counts.end())) *
                std::clamp(1 - percent / 100, 0.0, 0.49);
  size_t low = binsHoldingAtMost(most, counts.begin(), counts.end());
  size_t high =
      counts.size() - binsHoldingAtMost(most, counts.rbegin(), counts.rend());
  return low < high ? Range{edge(low), edge(high)} : m_range;
}

Range Histogram::leastErrorRange(
    unsigned bits, double clipWeight,
    const std::function<double(Range)> &unseen) const {
  size_t bins = m_counts.size();
  auto count = double(std::reduce(m_counts.begin(), m_counts.end()));
  double binWidth = (m_range.max - m_range.min) / double(bins);
  if (count == 0 || !(binWidth > 0))
    return m_range;
  std::vector<double> below = clippingErrors(m_counts.begin(), m_counts.end());
  std::vector<double> above =
      clippingErrors(m_counts.rbegin(), m_counts.rend());
  double steps = std::ldexp(1, int(bits)) - 1;
  auto error = [&](size_t low, size_t high) {
    // A scale always reaches zero, and rounding errs evenly within a step.
    double step = (std::max(edge(high), 0.0) - std::min(edge(low), 0.0)) /
                  steps / binWidth;
    return clipWeight * (below[low] + above[bins - high]) +
           count * step * step / 12 +
           (unseen ? unseen({edge(low), edge(high)}) / binWidth / binWidth : 0);
  };

  // The error is convex, so moving one end at a time finds its least.
  size_t low = 0, high = bins;
  for (double least = error(low, high), before = INFINITY; least < before;) {
    before = least;
    for (size_t end = low + 1; end <= bins; ++end)
      if (double now = error(low, end); now < least)
        std::tie(least, high) = std::tuple(now, end);
    for (size_t start = 0; start < high; ++start)
      if (double now = error(start, high); now < least)
        std::tie(least, low) = std::tuple(now, start);
  }
  return {edge(low), edge(high)};
}

} // namespace irscope
