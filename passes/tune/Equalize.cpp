#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/calibrate/Sampling.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"
#include "passes/tune/Channels.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Target.h"
#include "passes/tune/Tuning.h"

#include <mutex>

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kEqualize = "equalize-channels";
constexpr double kReluCap = 6;

/// What the samples showed of one channel's magnitude.
struct Reach {
  float seen;
  /// What further samples are not likely to pass.
  float expected;
  /// Not 0 when too few samples made it other than zero to tell.
  float isRare;
};
constexpr size_t kNumbersEach = 3;

/// A Reach for each channel of each member of each group, and last the
/// number of samples.
Recorder::Numbers measure(func::FuncOp function, ArrayRef<ChannelGroup> groups,
                          const PassOptions &options, bool setsAside,
                          Recorder::Progress progress) {
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();
  SampleSplit split(samples->size());
  DenseMap<Value, std::pair<size_t, size_t>> places;
  size_t count = 0;
  for (const ChannelGroup &group : groups)
    for (const ChannelGroup::Member &member : group.members) {
      places[member.tensor] = {count, member.lanes.size()};
      count += member.lanes.size();
    }

  std::vector<Peaks> peaks(count);
  std::mutex mutex;
  auto observe = [&](size_t sample, Value value, const Tensor &data) {
    auto place = places.find(value);
    if (place == places.end() || (setsAside && split.isSetAside(sample)))
      return;
    auto [first, channels] = place->second;
    std::vector<float> most(channels);
    std::span<const float> values = data.values<float>();
    for (size_t row = 0; row + channels <= values.size(); row += channels)
      for (size_t channel = 0; channel < channels; ++channel)
        most[channel] =
            std::max(most[channel], std::abs(values[row + channel]));
    std::lock_guard lock(mutex);
    for (auto [channel, peak] : llvm::enumerate(most))
      peaks[first + channel].add(peak);
  };
  if (failed(observeSamples(function, options, progress, observe)))
    return failure();
  std::vector<float> numbers;
  constexpr double kOvershoots = 1.5;
  for (const Peaks &each : peaks)
    numbers.insert(numbers.end(),
                   {each.greatest(),
                    float(each.greatest() + kOvershoots * each.overshoot()),
                    float(each.least() == 0)});
  numbers.push_back(float(setsAside ? split.learnedCount() : samples->size()));
  return numbers;
}

double medianOf(std::vector<double> numbers) {
  if (numbers.empty())
    return 1;
  auto middle = numbers.begin() + ptrdiff_t(numbers.size() / 2);
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

/// How large each lane is in one tensor or constant; 0 where it is not.
using Sizes = std::vector<std::pair<unsigned, double>>;

/// Each lane's largest size, once the tensors are brought to one unit. Their
/// units come from the lanes that they share with those before them.
std::vector<double> relativeSizes(ArrayRef<Sizes> tensors, size_t lanes) {
  std::vector<double> largest(lanes), sums(lanes), counts(lanes);
  // A concatenation relates tensors that share no lane, so it goes first.
  auto order = llvm::to_vector(llvm::make_pointer_range(tensors));
  llvm::sort(order, [](const Sizes *a, const Sizes *b) {
    return a->size() != b->size() ? a->size() > b->size() : a < b;
  });
  for (const Sizes *tensor : order) {
    std::vector<double> ratios, sizes;
    for (auto [lane, size] : *tensor) {
      if (size > 0)
        sizes.push_back(size);
      if (size > 0 && counts[lane] > 0)
        ratios.push_back(size / std::exp(sums[lane] / counts[lane]));
    }
    double unit = medianOf(ratios.empty() ? sizes : ratios);
    for (auto [lane, size] : *tensor)
      if (size > 0) {
        largest[lane] = std::max(largest[lane], size / unit);
        sums[lane] += std::log(size / unit);
        ++counts[lane];
      }
  }
  return largest;
}

/// Chooses the factors of one group.
class Balance {
public:
  /// Takes the group's own numbers off the front.
  Balance(const ChannelGroup &group, ArrayRef<float> &numbers)
      : m_group(group), m_limits(group.pins.size(), {0, INFINITY}) {
    for (auto [pin, limits] : llvm::zip(group.pins, m_limits))
      if (pin)
        limits = {1, 1};
    for (const ChannelGroup::Member &member : group.members) {
      add(member, numbers);
      numbers = numbers.drop_front(kNumbersEach * member.lanes.size());
    }
  }

  /// Brings the channels' ranges nearer to each other.
  std::vector<double> forActivations(double samples) const {
    std::vector<double> sizes = relativeSizes(m_sizes, m_limits.size());
    double widest = 0;
    bool isBound = false;
    for (auto [size, limits] : llvm::zip(sizes, m_limits)) {
      widest = std::max(widest, size * limits.min);
      isBound |= limits.min > 0;
    }
    if (widest == 0 || isCapped())
      widest = std::ranges::max(sizes);
    // Those that stand out come down to a level. The others go only part of
    // the way up, since each one that reaches it is one more that may clip.
    std::vector<double> live;
    llvm::copy_if(sizes, std::back_inserter(live),
                  [](double size) { return size > 0; });
    constexpr double kLevelOverMedian = 1.8, kShareOfTheWay = 0.65;
    double trust = 1 / (1 + std::pow(kEnoughSamples / samples, 2));
    double level = std::min(widest, kLevelOverMedian / trust * medianOf(live));
    if (level == 0)
      return std::vector<double>(sizes.size(), 1);
    double power = kShareOfTheWay * trust;
    // A dead lane goes with the rest, or its readers' weights would stand out.
    std::vector<double> factors;
    for (double size : sizes)
      factors.push_back(size == 0 ? widest / level
                        : size > level
                            ? widest / size
                            : widest / level * std::pow(level / size, power));
    // Only the ratios matter, so most channels may as well stay as they are.
    double typical = isBound ? 1 : medianOf(factors);
    for (double &factor : factors)
      factor /= typical;
    return limited(factors);
  }

  /// For weights with one scale: evens out the layers on both sides.
  std::vector<double> forWeights() const {
    std::vector<double> growing = relativeSizes(m_sizes, m_limits.size());
    std::vector<double> shrinking(growing.size());
    for (const ChannelGroup::Carrier &carrier : m_group.carriers) {
      std::optional<Layer> layer = Layer::of(carrier.constant->getOwner());
      if (!layer || layer->weights != carrier.constant)
        continue;
      Sizes sizes;
      for (unsigned lane = 0; lane < growing.size(); ++lane)
        sizes.emplace_back(lane, 0);
      Tensor weights = *readConstant(carrier.constant->get());
      for (auto [weight, lane] :
           llvm::zip(weights.values<float>(), m_group.lanesOf(carrier)))
        sizes[lane].second =
            std::max<double>(sizes[lane].second, std::abs(weight));
      for (auto [most, size] : llvm::zip(carrier.divides ? shrinking : growing,
                                         relativeSizes(sizes, sizes.size())))
        most = std::max(most, size);
    }
    std::vector<double> factors;
    for (auto [grows, shrinks] : llvm::zip(growing, shrinking)) {
      // A lane that is always zero can take any factor.
      double even = grows > 0 ? std::sqrt(shrinks / grows) : shrinks;
      factors.push_back(even > 0 && std::isfinite(even) ? even : 1);
    }
    return limited(factors);
  }

private:
  bool isCapped() const {
    return llvm::any_of(m_group.members,
                        [](const auto &member) { return member.isCapped; });
  }

  void add(const ChannelGroup::Member &member, ArrayRef<float> numbers) {
    std::vector<Reach> reaches;
    std::vector<double> live;
    for (size_t channel = 0; channel < member.lanes.size(); ++channel) {
      const float *own = &numbers[kNumbersEach * channel];
      reaches.push_back({own[0], own[1], own[2]});
      if (own[0] > 0)
        live.push_back(own[1]);
    }
    double typical = medianOf(live);
    Sizes &sizes = m_sizes.emplace_back();
    for (auto [lane, reach] : llvm::zip(member.lanes, reaches)) {
      double size = reach.isRare != 0
                        ? std::max<double>(reach.expected, typical)
                        : reach.expected;
      Range &limits = m_limits[lane];
      if (!std::isfinite(size)) {
        limits = {1, 1};
        size = 0;
      } else if (member.isCapped) {
        size = std::min(size, kReluCap);
        limits = {1, std::min(limits.max, kReluCap / size)};
      }
      sizes.emplace_back(lane, reach.seen > 0 ? size : 0);
    }
  }

  std::vector<double> limited(std::vector<double> factors) const {
    constexpr double kMostFactor = 1e4;
    for (auto [factor, limits] : llvm::zip(factors, m_limits))
      factor = std::clamp(std::clamp(factor, 1 / kMostFactor, kMostFactor),
                          limits.min, limits.max);
    return factors;
  }

  const ChannelGroup &m_group;
  /// Of each member.
  std::vector<Sizes> m_sizes;
  /// For each lane's factor.
  std::vector<Range> m_limits;
};

Outcome equalize(RewriterBase &rewriter, const ChannelGroup &group,
                 ArrayRef<double> factors) {
  constexpr double kLeastWorthwhile = 1.05;
  Value tensor = group.members.front().tensor;
  auto [least, most] = std::ranges::minmax(factors);
  if (std::max(most, 1.0) / std::min(least, 1.0) < kLeastWorthwhile)
    return refuse(siteOf(tensor), "the channels of " + mentionTensor(tensor) +
                                      " are as even as they can be made");
  group.multiply(rewriter, factors);
  size_t others = group.members.size() - 1;
  return applied(
      siteOf(tensor),
      "Equalized the channels of " + mentionTensor(tensor) +
          (others ? llvm::formatv(" and {0} more tensor{1}", others,
                                  others > 1 ? "s" : "")
                        .str()
                  : "") +
          ", by factors from " + rangeText({least, most}) + ".",
      "The constants that follow are divided by the same factors, so the "
      "model's outputs stay the same.");
}

LogicalResult equalizeAll(func::FuncOp function, ArrayRef<ChannelGroup> groups,
                          bool forWeights, bool setsAside,
                          const PassOptions &options, Recorder &recorder) {
  Recorder::Numbers numbers = recorder.job([&](Recorder::Progress progress) {
    return measure(function, groups, options, setsAside, progress);
  });
  if (failed(numbers))
    return failure();
  ArrayRef<float> rest = *numbers;
  for (const ChannelGroup &group : groups) {
    Balance balance(group, rest);
    recorder.step(kEqualize, siteOf(group.members.front().tensor),
                  [&](RewriterBase &rewriter) {
                    return equalize(
                        rewriter, group,
                        forWeights ? balance.forWeights()
                                   : balance.forActivations(numbers->back()));
                  });
  }
  return success();
}

bool isPinned(const ChannelGroup &group) {
  return !llvm::is_contained(group.pins, nullptr);
}

LogicalResult equalizeTensor(Value tensor, const PassOptions &options,
                             Recorder &recorder) {
  auto function = tensor.getParentRegion()->getParentOfType<func::FuncOp>();
  if (std::string reason = reasonNotToTune(function, options); !reason.empty())
    return cannot("equalize", tensor, reason);
  std::vector<ChannelGroup> groups = channelGroups(function);
  llvm::erase_if(groups, [&](const ChannelGroup &group) {
    return llvm::none_of(
               group.members,
               [&](auto &member) { return member.tensor == tensor; }) &&
           llvm::none_of(group.carriers, [&](auto &carrier) {
             return carrier.constant->get() == tensor;
           });
  });
  if (groups.empty())
    return cannot("equalize", tensor, "it has no channels to scale");
  if (llvm::all_of(groups, isPinned)) {
    Operation *pin = groups.back().pins.front();
    return cannot("equalize", tensor,
                  isa<func::FuncOp>(pin) ? "that would change the model's input"
                  : isa<func::ReturnOp>(pin)
                      ? "that would change the model's output"
                      : "a factor for each channel cannot pass through " +
                            mention(pin) + " (" + titleOf(pin) + ")");
  }
  llvm::erase_if(groups, isPinned);
  return equalizeAll(function, groups, bool(constantAttr(tensor)),
                     /*setsAside=*/false, options, recorder);
}

/// Weights that several layers share would each need a copy.
bool sharesWeights(const ChannelGroup &group) {
  return llvm::any_of(group.carriers, [](const ChannelGroup::Carrier &carrier) {
    Value constant = carrier.constant->get();
    return shapeOf(constant).size() > 1 && !constant.hasOneUse();
  });
}

LogicalResult equalizeEverywhere(func::FuncOp function,
                                 const PassOptions &options,
                                 Recorder &recorder) {
  std::vector<ChannelGroup> groups = channelGroups(function);
  llvm::erase_if(groups, isPinned);
  llvm::erase_if(groups, sharesWeights);
  if (groups.empty())
    return success();
  return equalizeAll(function, groups, options.get<bool>("disable-per-channel"),
                     /*setsAside=*/true, options, recorder);
}

Rewrite equalizeRewrite() {
  return {kEqualize.str(), "Scale channels to one range, and undo it after"};
}

} // namespace

PassSpec fixEqualize() {
  return fixPass("fix-equalize", "Even out the channels of a tensor",
                 dataOptions(), {equalizeRewrite()}, equalizeTensor);
}

PassSpec tuneChannels() {
  return tuningPass("tune-channels", "Even out the channels that share a scale",
                    {perTensorOption()}, {equalizeRewrite()},
                    equalizeEverywhere);
}

} // namespace irscope
