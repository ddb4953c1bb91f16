#include "passes/inspect/QuantFigures.h"

#include "model/tensor/Chunks.h"

#include <bit>
#include <cmath>

namespace irscope::inspection {
namespace {

constexpr int64_t kMostChannels = 65536;
/// Bounds the bits that mark the levels seen in all channels: 32 MB.
constexpr int64_t kMostLevelMarks = int64_t(1) << 28;

uint64_t spanOf(const Quantization &quantization) {
  return uint64_t(quantization.storageMax) - uint64_t(quantization.storageMin);
}

/// One element, in the terms of its own scale.
struct Element {
  double stored, scale, zeroPoint;
  /// The float twin's value, and the level nearest to it before clamping.
  double twin = 0, level = 0;
};

template <class Visit>
void forEachElement(const Tensor &quantized, const Tensor &twin, Visit visit) {
  const Quantization &quantization = *quantized.quantization();
  Elements integers(quantized, true);
  std::optional<Elements> floats;
  if (twin)
    floats.emplace(twin, false);
  ChannelCursor scales(Channels::ofScales(quantized), 0);
  for (int64_t first = 0; first < integers.size(); first += Elements::kPiece) {
    std::vector<double> stored = integers.piece(first), real;
    if (floats)
      real = floats->piece(first);
    for (size_t i = 0; i < stored.size(); ++i) {
      int64_t scale = scales.next();
      Element element{stored[i], quantization.scales[scale],
                      double(quantization.zeroPoints[scale])};
      if (floats) {
        element.twin = real[i];
        element.level =
            element.zeroPoint +
            (real[i] == 0 ? 0 : roundedAwayFromZero(real[i] / element.scale));
      }
      visit(element);
    }
  }
}

/// The axis of a tensor's channels, even when they share one scale; -1 when its
/// scales are for blocks, or it is a scalar.
int channelAxis(const Tensor &quantized, bool isWeight) {
  const Quantization &quantization = *quantized.quantization();
  if (quantization.scales.size() > 1)
    return quantization.blockSize ? -1 : quantization.axis;
  // Filters put their output channels first, except for depthwise ones, which
  // start with a 1 and put them last, as activations do.
  if (isWeight && quantized.rank() > 0 && quantized.shape()[0] > 1)
    return 0;
  return quantized.rank() - 1;
}

Channels channelsOf(const Tensor &quantized, int axis) {
  return quantized.quantization()->scales.size() > 1
             ? Channels::ofScales(quantized)
             : Channels::along(quantized.shape(), axis);
}

} // namespace

class QuantSum::Tally {
public:
  Tally(const Quantization &quantization, bool countsLevels)
      : m_min(quantization.storageMin), m_max(quantization.storageMax),
        m_seen(countsLevels ? spanOf(quantization) + 1 : 0) {}

  void add(const Element &element, bool hasTwin) {
    double stored = element.stored;
    ++m_count;
    m_lowest = std::min(m_lowest, stored);
    m_highest = std::max(m_highest, stored);
    m_saturated +=
        (stored <= m_min || stored >= m_max) && stored != element.zeroPoint;
    // Reading is cheaper than writing, and nearly every level has been seen.
    if (!m_seen.empty())
      if (auto seen = m_seen[int(std::clamp(stored, m_min, m_max) - m_min)];
          !seen)
        seen = true;
    if (!hasTwin)
      return;
    double clamped = std::clamp(element.level, m_min, m_max);
    m_clipped += element.level < m_min || element.level > m_max;
    m_error.add(element.twin, element.scale * (stored - element.zeroPoint));
    m_rounding.add(element.twin, element.scale * (clamped - element.zeroPoint));
  }

  std::unique_ptr<wire::QuantFiguresT> figures() const {
    auto figures = std::make_unique<wire::QuantFiguresT>();
    figures->count = m_count;
    figures->lowest = m_count ? std::llround(m_lowest) : 0;
    figures->highest = m_count ? std::llround(m_highest) : 0;
    figures->levels = std::count(m_seen.begin(), m_seen.end(), true);
    figures->saturated = m_saturated;
    figures->clipped = m_clipped;
    wire::DifferenceT error = m_error.result();
    figures->rmsError = error.rms;
    figures->largestError = error.largest;
    figures->sqnrDb = error.sqnrDb;
    figures->roundingSqnrDb = m_rounding.result().sqnrDb;
    return figures;
  }

private:
  double m_min, m_max, m_lowest = INFINITY, m_highest = -INFINITY;
  int64_t m_count = 0, m_saturated = 0, m_clipped = 0;
  std::vector<bool> m_seen;
  ErrorSum m_error, m_rounding;
};

wire::GridT gridOf(const Quantization &quantization) {
  wire::GridT grid;
  grid.storage = (quantization.storageMin < 0 ? "int" : "uint") +
                 std::to_string(std::bit_width(spanOf(quantization)));
  grid.storageMin = quantization.storageMin;
  grid.storageMax = quantization.storageMax;
  grid.scaleCount = quantization.scales.size();
  int64_t listed = std::min(grid.scaleCount, kMostChannels);
  grid.scales.assign(quantization.scales.begin(),
                     quantization.scales.begin() + listed);
  grid.zeroPoints.assign(quantization.zeroPoints.begin(),
                         quantization.zeroPoints.begin() + listed);
  grid.axis = quantization.axis;
  grid.blockSize = quantization.blockSize;
  return grid;
}

QuantSum::QuantSum(bool isWeight, int64_t channel)
    : m_isWeight(isWeight), m_channel(channel) {}
QuantSum::QuantSum(QuantSum &&) = default;
QuantSum::~QuantSum() = default;

void QuantSum::start(const Tensor &quantized) {
  const Quantization &quantization = *quantized.quantization();
  m_axis = channelAxis(quantized, m_isWeight);
  m_channelCount = channelsOf(quantized, m_axis).count;
  int64_t listed = std::min(m_channelCount, kMostChannels);
  uint64_t span = spanOf(quantization);
  bool fewLevels = span < 65536;
  m_tallies.emplace_back(quantization, fewLevels);
  m_tallies.resize(
      1 + listed,
      Tally(quantization, fewLevels && span * listed < kMostLevelMarks));
}

void QuantSum::add(const Tensor &quantized, const Tensor &twin) {
  if (!quantized.quantization())
    throw Error("Its values are not held as integers.");
  if (quantized.size() == 0)
    return;
  if (m_tallies.empty())
    start(quantized);
  // Channels that differ from sample to sample cannot be summed.
  if (quantized.rank() <= m_axis ||
      channelsOf(quantized, m_axis).count != m_channelCount) {
    m_tallies.erase(m_tallies.begin() + 1, m_tallies.end());
    m_channel = m_axis = -1;
  }
  Channels channels = channelsOf(quantized, m_axis);
  m_hasTwin &= twin && twin.shape() == quantized.shape();
  ChannelCursor cursor(channels, 0);
  forEachElement(quantized, m_hasTwin ? twin : Tensor(),
                 [&](const Element &element) {
                   m_tallies[0].add(element, m_hasTwin);
                   if (size_t own = 1 + cursor.next(); own < m_tallies.size())
                     m_tallies[own].add(element, m_hasTwin);
                 });
  addToHistogram(m_hasTwin ? twin : quantized, channels);
}

void QuantSum::addToHistogram(const Tensor &tensor, Channels channels) {
  Elements elements(tensor, false);
  double spacing = elements.spacing();
  if (m_channel >= 0 && m_channel < channels.count && channels.count > 1) {
    std::vector<int64_t> places;
    for (int64_t first = m_channel * channels.run; first < tensor.size();
         first += channels.run * channels.count)
      for (int64_t i = 0; i < channels.run; ++i)
        places.push_back(first + i);
    if (const Quantization *quantization = tensor.quantization())
      spacing = quantization->scales[Channels::ofScales(tensor).of(places[0])];
    elements = Elements(tensorFrom(elements.at(places)), false);
  }
  if (!m_values)
    m_values.emplace(spacing);
  m_values->add(elements);
}

void QuantSum::fill(wire::QuantReportT &report) const {
  if (m_tallies.empty()) {
    report.missing = "It has no elements.";
    return;
  }
  report.hasTwin = m_hasTwin;
  report.changesFirst &= m_hasTwin;
  if (m_hasTwin)
    report.missing.clear();
  report.channelAxis = m_axis;
  report.total = m_tallies[0].figures();
  for (const Tally &tally : m_tallies | std::views::drop(1))
    report.channels.push_back(tally.figures());
  report.histogram = m_values->result(*m_values).histogram;
}

bool couldBeTwins(const Tensor &quantized, const Tensor &real) {
  if (!quantized.quantization() || quantized.shape() != real.shape())
    return false;
  const Quantization &quantization = *quantized.quantization();
  int64_t astray = 0;
  ErrorSum error;
  forEachElement(quantized, real, [&](const Element &element) {
    double expected = std::clamp<double>(element.level, quantization.storageMin,
                                         quantization.storageMax);
    astray += std::abs(expected - element.stored) > 1;
    error.add(element.twin,
              element.scale * (element.stored - element.zeroPoint));
  });
  // The first test accepts a ruinous grid, and the second a clever rounding.
  return astray * 20 <= quantized.size() || error.result().sqnrDb > 15;
}

} // namespace irscope::inspection
