#include "passes/compare/Diagnosis.h"

#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/wire/Describe.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace irscope::comparison {
namespace {

using Channel = ErrorSum::Channel;

/// One range counts as far wider than another from this factor on.
constexpr double kFarWider = 4;

std::string number(double value) {
  return wire::numberText(value, std::abs(value) >= 100 ? 4 : 3);
}

std::string percent(double share) {
  return wire::numberText(100 * share, share > 0.99 ? 3 : 2) + "%";
}

std::string rangeOf(const Channel &channel) {
  return rangeText(channel.min, channel.max);
}

std::string spanText(const std::string &low, const std::string &high) {
  return low == high ? low : low + " to " + high;
}

int64_t levelsOf(const Quantization &grid) {
  return grid.storageMax - grid.storageMin + 1;
}

int64_t levelsUsed(const Channel &channel, const Quantization &grid) {
  double step = grid.scales[0];
  return int64_t(std::clamp<double>(std::round(channel.max / step) -
                                        std::round(channel.min / step) + 1,
                                    1, double(levelsOf(grid))));
}

/// A few channels that reach far beyond the others.
struct Outliers {
  static std::optional<Outliers> of(const ErrorSum &sum) {
    std::vector<std::pair<float, size_t>> order;
    for (auto [index, channel] : llvm::enumerate(sum.channels()))
      if (channel.reach() > 0)
        order.emplace_back(channel.reach(), index);
    std::ranges::sort(order, std::greater());
    // They end at the widest gap, unless it is past those that set the scale.
    size_t count = 0;
    double widest = 0;
    for (size_t i = 1;
         i < order.size() && order[i - 1].first * kFarWider >= order[0].first;
         ++i)
      if (double gap = order[i - 1].first / order[i].first;
          gap > widest && (order.size() - i) * 5 >= order.size())
        std::tie(widest, count) = std::pair(gap, i);
    if (!count || order[count].first * kFarWider > order[0].first ||
        sum.axis().areShares)
      return std::nullopt;
    Outliers found{.reach = order[0].first};
    for (auto [place, entry] : llvm::enumerate(order))
      if (place < count)
        found.channels.push_back(entry.second);
      else
        found.others.push_back(sum.channels()[entry.second]);
    std::ranges::sort(found.channels);
    return found;
  }

  /// "Channel 11 reaches 159.8"
  std::string text() const {
    constexpr size_t kMostListed = 4;
    if (channels.size() == 1)
      return formatv("Channel {0} reaches {1}", channels[0], number(reach));
    if (channels.size() > kMostListed)
      return formatv("{0} channels reach up to {1}", channels.size(),
                     number(reach));
    return formatv("Channels {0:$[, ]} and {1} reach up to {2}",
                   llvm::make_range(channels.begin(), channels.end() - 1),
                   channels.back(), number(reach));
  }
  /// "Channel 11 reaches 159.8, and the other 15 at most 5.2."
  std::string contrast() const {
    return formatv("{0}, and the other {1} at most {2}.", text(), others.size(),
                   number(others[0].reach()));
  }

  float reach;
  std::vector<size_t> channels;
  /// Widest first, without the dead ones.
  std::vector<Channel> others;
};

class ActivationDoctor {
public:
  ActivationDoctor(const Blame &blame, const Suspect &suspect)
      : m_blame(blame), m_suspect(suspect), m_tensor(firstHarmed()),
        m_rounding(*blame.roundingOf(m_tensor)),
        m_all(m_rounding.error.whole()), m_grid(*quantizationOf(m_tensor)),
        m_step(number(m_grid.scales[0])) {}

  Diagnosis diagnose() const {
    using Check = std::optional<Diagnosis> (ActivationDoctor::*)() const;
    if (m_grid.scales.size() == 1)
      for (Check check :
           {&ActivationDoctor::clipped, &ActivationDoctor::fixedScale,
            &ActivationDoctor::sharedScale, &ActivationDoctor::unusedRange,
            &ActivationDoctor::outlierChannels, &ActivationDoctor::wideRange})
        if (std::optional<Diagnosis> found = (this->*check)())
          return *found;
    return say("rounding",
               formatv("Ordinary rounding: its values, {0}, take {1} levels, "
                       "{2} apart, and keep {3}.",
                       rangeOf(m_all), levelsUsed(m_all, m_grid), m_step,
                       decibelText(m_rounding.error.sqnrDb())),
               {"clip", "int16", "float"});
  }

private:
  Value firstHarmed() const {
    auto noise = [&](Value value) {
      return m_blame.roundingOf(value)->roughNoise();
    };
    double worst =
        *llvm::max_element(llvm::map_to_vector(m_suspect.tensors, noise));
    return *llvm::find_if(m_suspect.tensors, [&](Value value) {
      return !(noise(value) * 2 < worst);
    });
  }

  Diagnosis say(std::string kind, std::string message,
                std::vector<std::string> fixes) const {
    if (levelsOf(m_grid) > 256)
      std::erase(fixes, "int16");
    if (isa<BlockArgument>(uncast(m_tensor)))
      std::erase(fixes, "equalize");
    return {
        std::move(kind), m_tensor, {}, std::move(message), std::move(fixes)};
  }

  std::string gridText() const {
    Range range = rangeOfGrid(m_grid);
    return rangeText(range.min, range.max);
  }

  std::optional<Diagnosis> clipped() const {
    if (m_rounding.clippingNoise * 2 <= m_all.noise)
      return std::nullopt;
    return say(isa<BlockArgument>(uncast(m_tensor)) ? "input-range"
                                                    : "clipping",
               formatv("It was calibrated for {0}, but this data takes it from "
                       "{1}, so {2} of its values are clipped. Calibrate on "
                       "data like this.",
                       gridText(), rangeOf(m_all),
                       percent(double(m_rounding.clipped) / m_all.count)),
               {kRecalibrate, "float"});
  }

  std::optional<Diagnosis> fixedScale() const {
    if (!m_suspect.group->fixedBy)
      return std::nullopt;
    return say(
        "fixed-scale",
        formatv("An integer {0} always has the step {1}, whatever its "
                "values. These run from {2}, and {3} of them round to 0.",
                titleOf(m_suspect.group->fixedBy), m_step, rangeOf(m_all),
                percent(m_rounding.vanishedShare())),
        {"float", "int16"});
  }

  std::string fate() const {
    if (m_rounding.vanished == m_all.nonzero)
      return "all round to 0";
    return formatv("get only {0} of the {1} levels", levelsUsed(m_all, m_grid),
                   levelsOf(m_grid));
  }

  std::optional<Diagnosis> sharedScale() const {
    auto reach = [&](Value value) {
      return m_blame.roundingOf(value)->error.whole().reach();
    };
    Value setter = *llvm::max_element(m_suspect.tensors, [&](Value a, Value b) {
      return reach(a) < reach(b);
    });
    ArrayRef<Operation *> ties = m_suspect.group->ties;
    if (ties.empty() || reach(setter) < kFarWider * m_all.reach())
      return std::nullopt;
    const auto *joining = llvm::find_if(
        ties, [](Operation *op) { return floatOperandsOrScaled(op) > 1; });
    Operation *tie = joining == ties.end() ? ties.front() : *joining;
    Diagnosis found = say(
        "shared-scale",
        formatv("The inputs and the result of {0}, a {1}, share one scale. {2} "
                "reaches {3} and sets it to {4}, so these values, {5}, {6}. "
                "Bring the parts to like ranges, or keep them apart.",
                mention(tie), titleOf(tie), mentionTensor(setter),
                number(reach(setter)), m_step, rangeOf(m_all), fate()),
        {"float", "int16"});
    found.setter = setter;
    return found;
  }

  static size_t floatOperandsOrScaled(Operation *op) {
    return llvm::count_if(op->getOperands(), [](Value value) {
      return isFloatTensor(value) || scaleOf(value);
    });
  }

  std::optional<Diagnosis> unusedRange() const {
    Range range = rangeOfGrid(m_grid);
    float low = std::min(m_all.min, 0.0f), high = std::max(m_all.max, 0.0f);
    if (range.max - range.min < kFarWider * (high - low) || low == high)
      return std::nullopt;
    Diagnosis found = say(
        "unused-range",
        formatv("It was calibrated for {0}, but on this data its values, "
                "{1}, {2}. A rare or faulty calibration sample can do that.",
                gridText(), rangeOf(m_all), fate()),
        {"clip", "int16", "float"});
    constexpr double kHeadroom = 1.1;
    found.clipRange = number(kHeadroom * low) + ":" + number(kHeadroom * high);
    return found;
  }

  std::optional<Diagnosis> outlierChannels() const {
    std::optional<Outliers> outliers = Outliers::of(m_rounding.error);
    if (!outliers)
      return std::nullopt;
    auto [fewest, most] = std::ranges::minmax(
        llvm::map_to_vector(outliers->others, [&](const Channel &channel) {
          return levelsUsed(channel, m_grid);
        }));
    return say("outlier-channel",
               formatv("{0} An activation has one scale, here {1}, so those "
                       "use only {2} of the {3} levels.",
                       outliers->contrast(), m_step,
                       spanText(std::to_string(fewest), std::to_string(most)),
                       levelsOf(m_grid)),
               {"equalize", "int16", "float"});
  }

  std::optional<Diagnosis> wideRange() const {
    if (m_rounding.vanishedShare() < 0.25)
      return std::nullopt;
    return say("wide-range",
               formatv("Its largest values stretch its range to {0}, with a "
                       "step of {1}, so {2} of the values that are not 0 round "
                       "to 0.",
                       gridText(), m_step, percent(m_rounding.vanishedShare())),
               {"float", "clip", "int16"});
  }

  const Blame &m_blame;
  const Suspect &m_suspect;
  Value m_tensor;
  const Rounding &m_rounding;
  Channel m_all;
  Quantization m_grid;
  std::string m_step;
};

/// A bias that its integers cannot hold.
std::optional<Diagnosis> saturatedBias(const Blame &blame, Value bias) {
  std::optional<Quantization> grid = quantizationOf(bias);
  const ErrorSum &error = blame.roundingOf(bias)->error;
  if (!grid || error.sqnrDb() > 20)
    return std::nullopt;
  for (auto [index, channel] : llvm::enumerate(error.channels())) {
    double scale = grid->scales[index % grid->scales.size()],
           most = scale * double(grid->storageMax);
    if (channel.reach() > most)
      return Diagnosis{
          "bias-overflow",
          bias,
          {},
          formatv(
              "Channel {0} needs a bias of {1}, but with the scale {2}, the "
              "input's times the weights', its integer holds at most {3}.",
              index, number(channel.max), number(scale), number(most)),
          {"float"}};
  }
  return std::nullopt;
}

Diagnosis diagnoseWeights(const Blame &blame, const Suspect &suspect) {
  for (Value bias : llvm::drop_begin(suspect.tensors))
    if (std::optional<Diagnosis> found = saturatedBias(blame, bias))
      return *found;
  Value tensor = suspect.tensors[0];
  const ErrorSum &error = blame.roundingOf(tensor)->error;
  std::optional<Quantization> grid = quantizationOf(tensor);
  Diagnosis found{.kind = "weights", .tensor = tensor, .fixes = {"float"}};
  bool hasOneScale = grid && grid->scales.size() == 1;
  if (hasOneScale && Layer::of(suspect.weights->reader) &&
      error.channels().size() > 1)
    found.fixes = {"per-channel", "float"};

  if (auto outliers = Outliers::of(error); outliers && hasOneScale) {
    Channel rest;
    for (const Channel &channel : outliers->others)
      rest.merge(channel);
    double step = grid->scales[0];
    found.kind = "outlier-weights";
    found.message = formatv(
        "{0}, against {1} in the other {2}. Their single scale, {3}, leaves "
        "those only the integers {4}, and {5}.",
        outliers->text(),
        spanText(number(outliers->others.back().reach()), number(rest.reach())),
        outliers->others.size(), number(step),
        spanText(std::to_string(std::llround(rest.min / step)),
                 std::to_string(std::llround(rest.max / step))),
        decibelText(decibels(rest.noise / rest.signal)));
    return found;
  }

  const auto &constant = *llvm::find_if(
      suspect.weights->constants, [&](auto &c) { return c.value == tensor; });
  Tensor rounded = constant.rounded();
  int64_t nonzero = error.whole().nonzero,
          left = rounded.size() - llvm::count(rounded.values<float>(), 0.0f);
  if (left * 4 < nonzero * 3) {
    found.kind = "few-levels";
    found.message =
        formatv("Its largest values reach {0} and set the step, so {1} of the "
                "values that are not 0 round to 0.",
                number(error.whole().reach()),
                percent(1 - double(left) / double(nonzero)));
    return found;
  }
  found.message = formatv("Ordinary rounding {0}: the values keep {1}.",
                          !grid         ? "to float16"
                          : hasOneScale ? "with one scale for all channels"
                                        : "with a scale for each channel",
                          decibelText(error.sqnrDb()));
  return found;
}

Diagnosis diagnoseArithmetic(const Blame &blame, const Suspect &suspect) {
  Value tensor = suspect.tensors[0];
  Operation *op = tensor.getDefiningOp();
  std::string kept = decibelText(suspect.local.sqnrDb());
  Value input = quantizedOnTheFly(op);
  if (const Rounding *seen = input ? blame.roundingOf(input) : nullptr) {
    std::optional<Outliers> outliers = Outliers::of(seen->error);
    return {outliers ? "outlier-channel" : "dynamic-input",
            input,
            {},
            formatv("{0}{1} has integer weights, so it rounds this tensor to 8 "
                    "bits as it runs, with one scale for all channels. That "
                    "leaves its result {2}.",
                    outliers ? outliers->contrast() + " " : "", mention(op),
                    kept)};
  }
  return {"arithmetic",
          tensor,
          {},
          formatv("The integer {0} loses more than rounding its result would: "
                  "against float arithmetic on the same inputs, it keeps {1}.",
                  op ? titleOf(op) : "input", kept),
          {"float"}};
}

Diagnosis diagnoseDifference(const Blame &blame, const Suspect &suspect) {
  Value tensor = suspect.tensors[0];
  Channel was = suspect.local.whole(), is = suspect.reversed.whole();
  std::string message =
      formatv("The difference begins here: from the same inputs, it agrees "
              "with {0} only to {1}.",
              mentionTensor(suspect.earlier) == mentionTensor(tensor)
                  ? "its earlier self"
                  : mentionTensor(suspect.earlier),
              decibelText(suspect.local.sqnrDb()));
  if (suspect.local.sqnrDb() < 20)
    message += formatv(
        " Its values ran from {0}, and now run from {1}{2}.", rangeOf(was),
        rangeOf(is),
        was.min == 0 && is.min < 0 ? ", as if a ReLU were missing" : "");
  for (const RoundedWeights &weights : blame.weights())
    if (weights.reader == tensor.getDefiningOp() &&
        !weights.constants[0].original)
      message += " Its weights are not a rounding of any that its partner has.";
  return {"difference", tensor, {}, message};
}

} // namespace

std::string decibelText(double decibels) {
  return formatv("{0:F1} dB", decibels);
}

std::string rangeText(double min, double max) {
  return number(min) + " to " + number(max);
}

Diagnosis diagnose(const Blame &blame, const Suspect &suspect) {
  switch (suspect.kind) {
  case Suspect::Activations:
    return ActivationDoctor(blame, suspect).diagnose();
  case Suspect::Weights:
    return diagnoseWeights(blame, suspect);
  case Suspect::Arithmetic:
    return diagnoseArithmetic(blame, suspect);
  default:
    return diagnoseDifference(blame, suspect);
  }
}

} // namespace irscope::comparison
