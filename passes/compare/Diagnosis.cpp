#include "passes/compare/Diagnosis.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Convert.h"
#include "passes/compare/Phrases.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace irscope::comparison {
namespace {

using Channel = ErrorSum::Channel;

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

/// Weights that are tiny because the input channel that they read is huge.
std::optional<Diagnosis> starvedColumn(const Blame &blame,
                                       const Suspect &suspect,
                                       const ErrorSum &columns) {
  constexpr double kPoorDb = 20;
  std::optional<Layer> layer = Layer::of(suspect.weights->reader);
  const Rounding *input =
      layer ? blame.roundingOf(layer->input->get()) : nullptr;
  std::optional<Outliers> outliers =
      input ? Outliers::of(input->error) : std::nullopt;
  if (!outliers)
    return std::nullopt;

  if (columns.channels().size() != input->error.channels().size())
    return std::nullopt;
  Channel starved;
  for (size_t channel : outliers->channels)
    starved.merge(columns.channels()[channel]);
  double kept = decibels(starved.noise / starved.signal);
  if (!(kept < kPoorDb))
    return std::nullopt;
  return Diagnosis{.kind = "small-weights",
                   .tensor = suspect.tensors[0],
                   .message = formatv(
                       "{0} in its input, so the weights for that are at most "
                       "{1}. They share a scale with weights up to {2}, and "
                       "keep only {3}.",
                       outliers->text(), number(starved.reach()),
                       number(columns.whole().reach()), decibelText(kept)),
                   .fixes = {"equalize", "float"},
                   .equalized = layer->input->get()};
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
        rangeText(outliers->others.back().reach(), rest.reach()),
        outliers->others.size(), number(step),
        rangeText(std::round(rest.min / step) + 0.0,
                  std::round(rest.max / step) + 0.0),
        decibelText(decibels(rest.noise / rest.signal)));
    return found;
  }

  const auto &constant = *llvm::find_if(
      suspect.weights->constants, [&](auto &c) { return c.value == tensor; });
  Tensor rounded = constant.rounded();
  ErrorSum columns(ChannelAxis{rounded.rank() - 1});
  columns.add(constant.original, rounded);
  if (std::optional<Diagnosis> starved = starvedColumn(blame, suspect, columns))
    return *starved;
  if (auto outliers = Outliers::of(columns);
      outliers && Layer::of(suspect.weights->reader) &&
      columns.axis().axis != error.axis().axis &&
      decibels(columns.relativeNoise()) < kFineDb) {
    found.kind = "few-levels";
    found.message = formatv(
        "Among the weights for each input channel: {0} The large ones set "
        "the scales, so a channel's weights keep only {1} on average.",
        outliers->contrast(), decibelText(decibels(columns.relativeNoise())));
    return found;
  }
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
  found.ordinaryDb = error.sqnrDb();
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
  Operation *op = uncast(tensor).getDefiningOp();
  Channel was = suspect.local.whole(), is = suspect.reversed.whole();
  std::string partner = called(suspect.earlier), place = "here";
  if (op)
    for (Value operand : op->getOperands())
      if (Operation *before = operand.getDefiningOp();
          before && blame.isUnpaired(operand))
        place = "here, or before it at " + mention(before) +
                ", which has no partner";
  std::string message = formatv(
      "The difference begins {0}. From the same inputs, it agrees with {1} "
      "only to {2}.",
      place, partner == called(tensor) ? "its partner" : partner,
      decibelText(suspect.local.sqnrDb()));
  if (suspect.local.sqnrDb() < 20 && rangeText(was) != rangeText(is))
    message += formatv(
        " Its values ran from {0}, and now run from {1}{2}.", rangeText(was),
        rangeText(is),
        was.min == 0 && is.min < 0 ? ", as if a ReLU were missing" : "");
  message += contrastOps(uncast(suspect.earlier).getDefiningOp(), op);
  return {"difference", tensor, {}, message};
}

} // namespace

std::string contrastOps(Operation *was, Operation *is) {
  constexpr size_t kLongestValue = 40;
  if (!was || !is || was->getName() != is->getName() ||
      was->getNumOperands() != is->getNumOperands())
    return "";
  std::string text;
  for (NamedAttribute attribute : is->getAttrDictionary()) {
    Attribute earlier = was->getAttr(attribute.getName());
    if (!earlier || earlier == attribute.getValue() || isBookkeeping(attribute))
      continue;
    std::string values[2];
    llvm::raw_string_ostream before(values[0]), after(values[1]);
    earlier.print(before, /*elideType=*/true);
    attribute.getValue().print(after, /*elideType=*/true);
    if (std::max(values[0].size(), values[1].size()) <= kLongestValue)
      text += formatv(" Its {0} was {1}, and is {2}.",
                      attribute.getName().strref(), values[0], values[1]);
  }
  for (auto [earlier, later] :
       llvm::zip(was->getOperands(), is->getOperands())) {
    std::optional<Tensor> before = constantData(uncast(earlier)),
                          after = constantData(uncast(later));
    if (!before || !after || before->shape() != after->shape())
      continue;
    ErrorSum error;
    error.add(numbersOf(*before), numbersOf(*after));
    if (error.sqnrDb() < 80)
      text += formatv(" The values of {0} agree only to {1}.", called(later),
                      decibelText(error.sqnrDb()));
  }
  return text;
}

Diagnosis diagnose(const Blame &blame, const Suspect &suspect) {
  switch (suspect.kind) {
  case Suspect::Activations:
    return diagnoseActivations(blame, suspect);
  case Suspect::Weights:
    return diagnoseWeights(blame, suspect);
  case Suspect::Arithmetic:
    return diagnoseArithmetic(blame, suspect);
  default:
    return diagnoseDifference(blame, suspect);
  }
}

} // namespace irscope::comparison
