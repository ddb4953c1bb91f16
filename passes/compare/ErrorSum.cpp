#include "passes/compare/ErrorSum.h"

#include "model/kernels/Checks.h"
#include "model/tensor/Convert.h"

namespace irscope::comparison {
namespace {

using Channel = ErrorSum::Channel;

constexpr int64_t kMostChannels = 1 << 15;

/// Sums in single precision for each place in a row, which the compiler
/// vectorizes.
class Lanes {
public:
  explicit Lanes(int64_t width) : m_width(width), m_sums(kParts * width) {}

  /// Adds `size` values, of which the one at i belongs to `to[i % to.size()]`.
  /// Adds nothing, and says so, if a sum is not finite.
  bool add(const float *references, const float *values, int64_t size,
           std::span<Channel> to) {
    int64_t width = std::min(m_width, size);
    float *signal = m_sums.data(), *noise = signal + width,
          *nonzero = noise + width, *min = nonzero + width, *max = min + width;
    std::fill(signal, min, 0);
    std::fill_n(min, width, INFINITY);
    std::fill_n(max, width, -INFINITY);
    for (int64_t first = 0; first < size; first += width)
      addRow(references + first, values + first, std::min(width, size - first),
             signal, noise, nonzero, min, max);
    if (!std::all_of(signal, nonzero,
                     [](float sum) { return std::isfinite(sum); }))
      return false;
    int64_t rows = size / width, rest = size % width;
    for (int64_t i = 0, channel = 0; i < width; ++i) {
      to[channel].merge({signal[i], noise[i], min[i], max[i], rows + (i < rest),
                         int64_t(nonzero[i])});
      if (++channel == to.size())
        channel = 0;
    }
    return true;
  }

private:
  static constexpr int kParts = 5;

  static void addRow(const float *references, const float *values,
                     int64_t count, float *__restrict signal,
                     float *__restrict noise, float *__restrict nonzero,
                     float *__restrict min, float *__restrict max) {
    for (int64_t i = 0; i < count; ++i) {
      float reference = references[i], error = values[i] - reference;
      signal[i] += reference * reference;
      noise[i] += error * error;
      nonzero[i] += reference != 0 ? 1.0f : 0.0f;
      min[i] = reference < min[i] ? reference : min[i];
      max[i] = reference > max[i] ? reference : max[i];
    }
  }

  int64_t m_width;
  std::vector<float> m_sums;
};

void addCarefully(float reference, float value, Channel &to) {
  bool isSame =
      reference == value || (std::isnan(reference) && std::isnan(value));
  double error = isSame ? 0 : double(value) - reference;
  to.noise += std::isfinite(error) ? error * error : INFINITY;
  if (std::isfinite(reference))
    to.merge({double(reference) * reference, 0, reference, reference, 1,
              reference != 0});
}

/// How unequal the channels' powers are: their mean over their geometric mean.
double spreadAlong(const Tensor &numbers, int axis) {
  ErrorSum sum({axis});
  sum.add(numbers, numbers);
  double total = 0, logarithms = 0, live = 0;
  for (const Channel &channel : sum.channels())
    if (channel.signal > 0) {
      total += channel.signal;
      logarithms += std::log(channel.signal);
      ++live;
    }
  return live ? total / live / std::exp(logarithms / live) : 1;
}

bool sumsToOne(const Tensor &numbers, int axis) {
  double total = 0;
  for (float value : numbers.values<float>()) {
    if (value < 0 || value > 1)
      return false;
    total += value;
  }
  return std::abs(total * numbers.shape()[axis] / numbers.size() - 1) < 0.01;
}

} // namespace

Tensor numbersOf(const Tensor &tensor) {
  DType dtype = tensor.dtype();
  if (dtype == DType::C64 || dtype == DType::C128) {
    Shape shape = tensor.shape();
    shape.push_back(2);
    return realValues(
        Tensor::copyOf(dtype == DType::C64 ? DType::F32 : DType::F64, shape,
                       tensor.bytes().data()));
  }
  if (dtype != DType::String)
    return realValues(tensor);
  Tensor hashes = Tensor::allocate(DType::F32, tensor.shape());
  std::ranges::transform(
      tensor.values<std::string_view>(), hashes.mutableValues<float>().begin(),
      [](std::string_view text) {
        return float(std::hash<std::string_view>()(text) % (1 << 24));
      });
  return hashes;
}

double decibels(double noiseToSignal) {
  return 0 - 10 * std::log10(noiseToSignal);
}

ChannelAxis ChannelAxis::of(const Tensor &numbers) {
  constexpr double kFarMore = 2;
  std::vector<int> axes;
  // The first of several axes is the batch.
  for (int axis = numbers.rank(); axis-- > (numbers.rank() > 1);)
    if (int64_t size = numbers.shape()[axis]; size > 1 && size <= kMostChannels)
      axes.push_back(axis);
  if (axes.empty() || numbers.size() == 0)
    return {};
  if (sumsToOne(numbers, axes[0]))
    return {axes[0], true};
  int best = axes[0];
  double toBeat = kFarMore * spreadAlong(numbers, best);
  for (int axis : std::span(axes).subspan(1))
    if (double spread = spreadAlong(numbers, axis); spread > toBeat)
      std::tie(best, toBeat) = std::pair(axis, spread);
  return {best};
}

void Channel::merge(const Channel &other) {
  signal += other.signal;
  noise += other.noise;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  count += other.count;
  nonzero += other.nonzero;
}

void ErrorSum::add(const Tensor &reference, const Tensor &value) {
  constexpr int64_t kLeastWidth = 64, kMostRows = 1024;
  int64_t size = reference.size(), count = 1, run = size;
  if (int axis = m_axis.axis; size && axis >= 0 && axis < reference.rank()) {
    count = reference.shape()[axis];
    run = kernels::countOf(reference.shape(), axis + 1, reference.rank());
  }
  ErrorSum part(m_axis);
  part.m_channels.resize(count);
  std::span<Channel> channels = part.m_channels;
  if (value.size() != size) {
    channels[0].noise = INFINITY;
    size = 0;
  }

  bool isInterleaved = run == 1;
  int64_t width = isInterleaved ? count * kernels::divideUp(kLeastWidth, count)
                                : kLeastWidth;
  Lanes lanes(width);
  const float *references = reference.values<float>().data(),
              *values = value.values<float>().data();
  for (int64_t first = 0, length = 0; first < size; first += length) {
    length = std::min(width * kMostRows,
                      isInterleaved ? size - first : run - first % run);
    std::span to =
        isInterleaved ? channels : channels.subspan(first / run % count, 1);
    if (!lanes.add(references + first, values + first, length, to))
      for (int64_t i = 0; i < length; ++i)
        addCarefully(references[first + i], values[first + i],
                     to[i % to.size()]);
  }
  merge(part);
}

void ErrorSum::merge(const ErrorSum &other) {
  if (m_channels.empty()) {
    m_channels = other.m_channels;
  } else if (m_channels.size() == other.m_channels.size()) {
    for (size_t i = 0; i < m_channels.size(); ++i)
      m_channels[i].merge(other.m_channels[i]);
  } else if (!other.m_channels.empty()) {
    // Its shape depends on the data, so it has no lasting channels.
    m_channels = {whole()};
    m_channels[0].merge(other.whole());
  }
}

Channel ErrorSum::whole() const {
  Channel all;
  for (const Channel &channel : m_channels)
    all.merge(channel);
  return all;
}

double ErrorSum::sqnrDb() const {
  Channel all = whole();
  return all.noise == 0 ? INFINITY : decibels(all.noise / all.signal);
}

std::vector<double> ErrorSum::ratiosOf(const ErrorSum &other) const {
  Channel all = whole();
  double mean = all.signal / double(m_channels.size());
  // Probabilities have one unit, in which a small channel is just small.
  bool hasOneUnit = all.min >= 0 && all.max <= 1;
  std::vector<double> ratios;
  for (size_t i = 0; i < m_channels.size(); ++i) {
    const Channel &channel = m_channels[i];
    bool isNearlyDead = channel.nonzero * 4 <= channel.count;
    double power = m_axis.areShares ? mean
                   : hasOneUnit || isNearlyDead
                       ? std::max(channel.signal, mean / 10)
                       : channel.signal;
    double noise = other.m_channels[i].noise;
    ratios.push_back(noise == 0 ? 0 : noise / power);
  }
  return ratios;
}

double ErrorSum::relativeNoise(const ErrorSum &other) const {
  auto softened = [](double ratio) {
    constexpr double kWorst = 1e6;
    return ratio <= 1 ? ratio : 1 + std::log(std::min(ratio, kWorst));
  };
  double total = other.whole().noise;
  if (total == 0)
    return 0;
  if (m_axis.areShares || other.m_channels.size() != m_channels.size())
    return softened(total / whole().signal);
  double sum = 0;
  for (double ratio : ratiosOf(other))
    sum += softened(ratio);
  return sum / double(m_channels.size());
}

std::optional<size_t> ErrorSum::worstChannel() const {
  std::vector<double> ratios = ratiosOf(*this);
  auto worst = std::ranges::max_element(ratios);
  if (ratios.size() < 2 || *worst == 0 || m_axis.areShares)
    return std::nullopt;
  return worst - ratios.begin();
}

} // namespace irscope::comparison
