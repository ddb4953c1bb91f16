#include "passes/compare/Diagnosis.h"

#include "model/dialect/common/Names.h"
#include "passes/compare/Phrases.h"
#include "passes/quant/Casts.h"

using namespace mlir;
using llvm::formatv;

namespace irscope::comparison {
namespace {

using Channel = ErrorSum::Channel;

int64_t levelsOf(const Quantization &grid) {
  return grid.storageMax - grid.storageMin + 1;
}

int64_t levelsUsed(const Channel &channel, const Quantization &grid) {
  double step = grid.scales[0];
  return int64_t(std::clamp<double>(std::round(channel.max / step) -
                                        std::round(channel.min / step) + 1,
                                    1, double(levelsOf(grid))));
}

float reachOf(const Blame &blame, Value value) {
  return blame.roundingOf(value)->error.whole().reach();
}

Value widestOf(const Blame &blame, ArrayRef<Value> tensors) {
  return *std::ranges::max_element(
      tensors, {}, [&](Value value) { return reachOf(blame, value); });
}

/// The first of the suspect's groups that needs about as wide a range as it
/// has.
const ScaleGroup &sourceOfRange(const Blame &blame, const Suspect &suspect) {
  float widest = reachOf(blame, widestOf(blame, suspect.tensors));
  for (Value value : suspect.tensors)
    if (reachOf(blame, value) * kFarWider >= widest)
      return *blame.groups().of(value);
  return *blame.groups().of(suspect.tensors[0]);
}

class ActivationDoctor {
public:
  ActivationDoctor(const Blame &blame, const Suspect &suspect,
                   const ScaleGroup &group)
      : m_blame(blame), m_group(group),
        m_tensors(llvm::filter_to_vector(
            suspect.tensors,
            [&](Value value) { return blame.groups().of(value) == &group; })),
        m_tensor(firstHarmed()), m_rounding(*blame.roundingOf(m_tensor)),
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
    Diagnosis found =
        say("rounding",
            formatv("Ordinary rounding: its values, {0}, take {1} levels, "
                    "{2} apart, and keep {3}.",
                    rangeText(m_all), levelsUsed(m_all, m_grid), m_step,
                    decibelText(m_rounding.error.sqnrDb())),
            {"clip", "int16", "float"});
    found.ordinaryDb = m_rounding.error.sqnrDb();
    return found;
  }

private:
  Value firstHarmed() const {
    auto noise = [&](Value value) {
      return m_blame.roundingOf(value)->roughNoise();
    };
    double worst = *llvm::max_element(llvm::map_to_vector(m_tensors, noise));
    return *llvm::find_if(
        m_tensors, [&](Value value) { return !(noise(value) * 10 < worst); });
  }

  Diagnosis say(std::string kind, std::string message,
                std::vector<std::string> fixes) const {
    if (levelsOf(m_grid) > 256)
      std::erase(fixes, "int16");

    return {
        std::move(kind), m_tensor, {}, std::move(message), std::move(fixes)};
  }

  std::string gridText() const {
    Range range = rangeOfGrid(m_grid);
    return rangeText(range.min, range.max);
  }

  std::optional<Diagnosis> clipped() const {
    if (m_group.fixedBy || m_rounding.clippingNoise * 2 <= m_all.noise)
      return std::nullopt;
    return say(isa<BlockArgument>(uncast(m_tensor)) ? "input-range"
                                                    : "clipping",
               formatv("It was calibrated for {0}, but this data takes it from "
                       "{1}, so {2} of its values are clipped. Calibrate on "
                       "data like this.",
                       gridText(), rangeText(m_all),
                       percent(double(m_rounding.clipped) / m_all.count)),
               {kRecalibrate, "float"});
  }

  std::optional<Diagnosis> fixedScale() const {
    if (!m_group.fixedBy || m_rounding.vanishedShare() < 0.01)
      return std::nullopt;
    return say(
        "fixed-scale",
        formatv("An integer {0} always has the step {1}, whatever its "
                "values. These run from {2}, and {3} of them round to 0.",
                titleOf(m_group.fixedBy), m_step, rangeText(m_all),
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
    Value setter = widestOf(m_blame, m_tensors);
    float reach = reachOf(m_blame, setter);
    if (m_group.ties.empty() || reach < kFarWider * m_all.reach())
      return std::nullopt;
    auto joins = [](Operation *op) {
      return llvm::count_if(op->getOperands(), [](Value value) {
               return isFloatTensor(value) || scaleOf(value);
             }) > 1;
    };
    const auto *joining = llvm::find_if(m_group.ties, joins);
    Operation *tie =
        joining != m_group.ties.end() ? *joining
        : llvm::is_contained(m_group.ties, uncast(m_tensor).getDefiningOp())
            ? uncast(m_tensor).getDefiningOp()
            : m_group.ties.front();
    Diagnosis found = say(
        "shared-scale",
        formatv("The {0} {1} has one scale for its {2} and its result. {3} "
                "reaches {4} and sets it to {5}, so these values, {6}, {7}.{8}",
                titleOf(tie),
                labelOf(tie).empty() ? "here" : "'" + labelOf(tie) + "'",
                joins(tie) ? "inputs" : "input", called(setter), number(reach),
                m_step, rangeText(m_all), fate(),
                joins(tie)
                    ? " Bring the parts to like ranges, or keep them apart."
                    : ""),
        {"float", "int16"});
    found.setter = setter;
    return found;
  }

  std::optional<Diagnosis> unusedRange() const {
    Range range = rangeOfGrid(m_grid);
    float low = std::min(m_all.min, 0.0f), high = std::max(m_all.max, 0.0f);
    if (m_group.fixedBy || low == high ||
        range.max - range.min < kFarWider * (high - low))
      return std::nullopt;
    Diagnosis found = say(
        "unused-range",
        formatv("It was calibrated for {0}, but on this data its values, "
                "{1}, {2}. A rare or faulty calibration sample can do that.",
                gridText(), rangeText(m_all), fate()),
        {kRecalibrate, "clip", "int16", "float"});
    constexpr double kHeadroom = 1.1;
    found.clipRange = number(kHeadroom * low) + ":" + number(kHeadroom * high);
    return found;
  }

  std::optional<Diagnosis> outlierChannels() const {
    std::optional<Outliers> outliers = Outliers::of(m_rounding.error);

    if (!outliers || decibels(m_rounding.error.relativeNoise()) > kFineDb)
      return std::nullopt;
    auto [fewest, most] = std::ranges::minmax(
        llvm::map_to_vector(outliers->others, [&](Channel channel) {
          // A channel that hardly varies still needs the levels up to it.
          channel.merge({.min = 0, .max = 0});
          return levelsUsed(channel, m_grid);
        }));
    return say("outlier-channel",
               formatv("{0} An activation has one scale, here {1}, so those "
                       "use only {2} of the {3} levels.",
                       outliers->contrast(), m_step,
                       rangeText(double(fewest), double(most)),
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
  const ScaleGroup &m_group;
  SmallVector<Value> m_tensors;
  Value m_tensor;
  const Rounding &m_rounding;
  Channel m_all;
  Quantization m_grid;
  std::string m_step;
};

} // namespace

Diagnosis diagnoseActivations(const Blame &blame, const Suspect &suspect) {
  const ScaleGroup &group = sourceOfRange(blame, suspect);
  Diagnosis found = ActivationDoctor(blame, suspect, group).diagnose();
  Value first = suspect.tensors[0];
  if (blame.groups().of(first) != &group)
    found.message += formatv(" Calibration gives {0} this range too, since "
                             "TFLite computes one in the other's memory.",
                             called(first));
  return found;
}

} // namespace irscope::comparison
