#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "model/tensor/Convert.h"
#include "passes/explain/Finding.h"
#include "passes/explain/Reach.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Scales.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <cmath>

using namespace mlir;

namespace irscope::explanation {
namespace {

// docs/methods.md gives the figures of healthy models beside these.
constexpr double kMostGain = 20, kMostGainFromOutlier = 10,
                 kMostGainIfOffset = 3;
constexpr double kWidestExponentStep = 1;
constexpr double kFewestAddedLevels = 8, kFewestJoinedLevels = 24;
constexpr double kJoinedFactor = 10, kOutputFactor = 32;

/// The evidence, at one op, that a tensor's range is too wide.
struct Loss {
  /// The tensor whose range is to blame.
  Value wide;
  Operation *at;
  /// By how many times it is over its threshold.
  double excess;
  /// A sentence.
  std::string effect;
};

bool hasWideConstant(Operation *op, const Grid &output) {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    std::optional<Grid> own = Grid::read(operand);
    return own && constantAttr(originOf(operand)) &&
           2 * own->peak() > output.peak();
  });
}

class Search {
public:
  explicit Search(WeightFigures &weights)
      : m_weights(weights), m_reach(weights) {}

  void examine(Operation *op) {
    std::optional<Grid> output = Grid::written(op);
    if (!output)
      return;
    if (isa<tfl::SoftmaxOp, tfl::LogSoftmaxOp, tfl::LogisticOp, tfl::TanhOp,
            tfl::ExpOp>(op))
      return examineExponent(op);
    for (Value signal : signalsOf(op))
      examineGain(op, signal, *output);
    if (isa<tfl::AddOp, tfl::SubOp>(op))
      examineSum(op, *output);
    if (isa<tfl::ConcatenationOp, tfl::PackOp>(op))
      examineJoin(op, *output);
  }

  /// No later layer shows what the channels of a model's last ones have lost.
  void examineOutputs(Operation *terminator) {
    llvm::SetVector<Value> reached(llvm::from_range, signalsOf(terminator));
    for (size_t next = 0; next < reached.size(); ++next) {
      Value value = reached[next];
      Operation *op = originOf(value).getDefiningOp();
      if (std::optional<Layer> layer = Layer::of(op))
        examineChannels(*layer);
      else if (op && carriesRange(op))
        reached.insert_range(signalsOf(op));
    }
  }

  void report(Findings &found) {
    for (auto &[source, losses] : m_losses)
      found.push_back(findingOf(source, losses));
  }

private:
  void note(Value source, Loss loss) {
    m_losses[originOf(source)].push_back(std::move(loss));
  }

  /// How much a typical result changes with one of the signal's values.
  double slopeOf(Operation *op, Value signal) {
    std::vector<double> factors;
    if (std::optional<Layer> layer = Layer::of(op)) {
      const LayerFigures *figures = m_weights.of(*layer);
      if (figures && layer->input->get() == signal)
        for (const ChannelFigures &channel : figures->channels)
          factors.push_back(channel.norm);
      return medianOf(factors);
    }
    if (isa<tfl::MulOp>(op)) {
      Value other = op->getOperand(op->getOperand(0) == signal);
      std::optional<Grid> grid = Grid::read(other);
      std::optional<Tensor> constant = readConstant(originOf(other));
      // Most of an activation's values lie far inside its range.
      constexpr double kPeakToTypical = 16;
      if (!grid || !constant)
        return grid ? grid->peak() / kPeakToTypical : 0;
      Tensor real = realValues(*constant);
      for (float factor : real.values<float>())
        factors.push_back(std::abs(factor));
      return medianOf(factors);
    }
    if (isa<tfl::MeanOp>(op)) {
      auto known = [](Value value) {
        double count = 1;
        for (int64_t size : shapeOf(value))
          count *= double(std::max<int64_t>(size, 1));
        return count;
      };
      return std::sqrt(known(op->getResult(0)) / known(signal));
    }
    return carriesRange(op);
  }

  /// Whether a layer reads the outlier with much smaller weights than the other
  /// channels, which shows that those matter as much.
  bool offsets(Operation *op, Value source, Reach::Outlier outlier) {
    constexpr double kLeastFactor = 4;
    std::optional<Layer> layer = Layer::of(op);
    const LayerFigures *figures = layer ? m_weights.of(*layer) : nullptr;
    if (!figures || shapeOf(source).empty())
      return false;
    std::vector<double> sizes = figures->inputMeans;
    if (sizes.empty())
      for (const ChannelFigures &channel : figures->channels)
        sizes.push_back(channel.norm);
    return int64_t(sizes.size()) == shapeOf(source).back() &&
           outlier.channel < sizes.size() &&
           sizes[outlier.channel] * kLeastFactor < medianOf(sizes);
  }

  void examineGain(Operation *op, Value signal, const Grid &output) {
    double gain =
        Grid::read(signal)->step * slopeOf(op, signal) / output.byteStep();
    if (gain <= kMostGainIfOffset)
      return;
    Value source = m_reach.sourceOf(signal);
    auto outlier = m_reach.outlierOf(originOf(source).getDefiningOp());
    if (gain > (!outlier                        ? kMostGain
                : offsets(op, source, *outlier) ? kMostGainIfOffset
                                                : kMostGainFromOutlier))
      note(source,
           {signal, op, gain / kMostGain,
            llvm::formatv("An error of one step here becomes {1} steps in "
                          "{0}'s result, which is where the loss shows.",
                          mention(op), roundText(gain))});
  }

  void examineExponent(Operation *op) {
    SmallVector<Value> signals = signalsOf(op);
    if (signals.empty())
      return;
    auto beta = op->getAttrOfType<FloatAttr>("beta");
    double step = Grid::read(signals[0])->step * (beta ? beta.getValueAsDouble()
                                                  : isa<tfl::TanhOp>(op) ? 2
                                                                         : 1);
    if (step > kWidestExponentStep)
      note(m_reach.sourceOf(signals[0]),
           {signals[0], op, step / kWidestExponentStep,
            llvm::formatv("That is too coarse for {0}, whose result changes "
                          "most within a few units of its input.",
                          mention(op))});
  }

  void examineSum(Operation *op, const Grid &output) {
    for (Value signal : signalsOf(op)) {
      double levels = Grid::read(signal)->width() / output.step;
      if (levels >= kFewestAddedLevels)
        continue;
      Value other = op->getOperand(op->getOperand(0) == signal);
      Value wide = constantAttr(originOf(other)) ? op->getResult(0) : other;
      note(wide == other ? m_reach.sourceOf(other) : wide,
           {wide, op, kFewestAddedLevels / levels,
            llvm::formatv("{0} adds {1} ({2}), which gets {3} of the sum.",
                          mention(op), mentionTensor(signal),
                          Grid::read(signal)->text(), levelsText(levels))});
    }
  }

  /// The converter lets a layer write in the scale of the Concatenation after
  /// it, so that no requantize gives the conflict away.
  void examineJoin(Operation *op, const Grid &output) {
    Value widest = m_reach.widestSignal(op);
    for (Value signal : signalsOf(op)) {
      double width = m_reach.width(signal), levels = width / output.step;
      Value integers = integersRead(beforeMoves(signal));
      auto cast = integers.getDefiningOp<tfl::QuantizeOp>();
      if (levels < kFewestJoinedLevels &&
          width * kJoinedFactor < m_reach.width(widest) &&
          !(cast && scaleRead(cast.getInput())))
        note(op->getResult(0),
             {beforeMoves(widest), op, kFewestJoinedLevels / levels,
              llvm::formatv("Its inputs must share that scale, which {0} sets. "
                            "By its weights and inputs, {1} spans about {2}, "
                            "and so gets {3}.",
                            mentionTensor(beforeMoves(widest)),
                            mentionTensor(beforeMoves(signal)),
                            roundText(width), levelsText(levels))});
    }
  }

  void examineChannels(const Layer &layer) {
    std::vector<double> reaches = m_reach.ofChannels(layer);
    std::optional<Grid> output = Grid::written(layer.op);
    if (reaches.empty() || !output)
      return;
    double most = std::ranges::max(reaches);
    std::vector<double> ruined;
    for (auto [reach, channel] :
         llvm::zip(reaches, m_weights.of(layer)->channels))
      if (channel.peak && reach > 0 && reach * kOutputFactor < most &&
          reach < kFewestJoinedLevels * output->step)
        ruined.push_back(reach);
    if (ruined.size() * 4 >= reaches.size())
      note(layer.result(),
           {layer.result(), layer.op, most / medianOf(ruined) / kOutputFactor,
            llvm::formatv("{0} of its {1} channels reach the model's output "
                          "with {2} each.",
                          ruined.size(), reaches.size(),
                          levelsText(medianOf(ruined) / output->step))});
  }

  Finding findingOf(Value source, ArrayRef<Loss> losses) {
    const Loss &worst = *std::ranges::max_element(losses, {}, &Loss::excess);
    Operation *op = source.getDefiningOp();
    std::optional<Grid> grid = op ? Grid::written(op) : std::nullopt;
    Finding finding{.kind = Kind::WideRange,
                    .harm = Harm::Fault,
                    .op = op ? op : worst.at,
                    .remedy = Remedy::KeepsFunction,
                    .weight = worst.excess};
    if (!grid)
      grid = Grid::read(worst.wide);
    finding.message =
        mentionTensor(source) + " has too wide a range" +
        (grid ? ": " + grid->text() + ", in steps of " + numberText(grid->step)
              : "") +
        ". ";
    finding.fix =
        "Narrow the range, or keep the tensor in 16 bits or in float.";
    if (auto outlier = m_reach.outlierOf(op)) {
      finding.message += llvm::formatv(
          "Channel {0} sets that range: its weights and bias make it about {1} "
          "times as large as the median channel, so the others get few of the "
          "levels. ",
          outlier->channel, roundText(outlier->factor));
      finding.fix = llvm::formatv(
          "Equalize: divide the weights and bias of {0}'s channel {1} by about "
          "{2}, and multiply what reads that channel by as much.",
          mention(op), outlier->channel, roundText(outlier->factor));
    } else if (isa_and_nonnull<tfl::ConcatenationOp, tfl::PackOp>(op)) {
      finding.fix = "Bring its inputs to like ranges, or keep them apart.";
    } else if (op && grid && !Layer::of(op) && hasWideConstant(op, *grid)) {
      finding.message += "Its constant sets that range. ";
      finding.fix = isa<tfl::SoftmaxOp, tfl::LogSoftmaxOp>(worst.at) &&
                            !isa<tfl::MulOp>(op)
                        ? "If that is a mask, make it no larger than it must "
                          "be: about 20 below the scores."
                        : "Make the constant smaller, and make up for that in "
                          "the next layer or outside the model.";
    }
    if (originOf(worst.wide) != source && worst.at != op)
      finding.message +=
          "The range is handed on to " + mentionTensor(worst.wide) + ". ";
    finding.message += worst.effect;

    Operation *setter =
        worst.at == op ? originOf(worst.wide).getDefiningOp() : nullptr;
    if (setter && setter != op) {
      finding.cause = setter;
      finding.causeRole = "sets the scale";
    } else if (worst.at != finding.op) {
      finding.cause = worst.at;
      finding.causeRole = "loss shows here";
    }
    for (const Loss &loss : losses)
      if (loss.at != finding.op)
        finding.related.push_back(loss.at);
    return finding;
  }

  WeightFigures &m_weights;
  Reach m_reach;
  llvm::MapVector<Value, std::vector<Loss>> m_losses;
};

} // namespace

void findWideRanges(func::FuncOp function, WeightFigures &weights,
                    Findings &found) {
  Search search(weights);
  function.walk([&](Operation *op) {
    if (isa<func::ReturnOp>(op))
      search.examineOutputs(op);
    else
      search.examine(op);
  });
  search.report(found);
}

} // namespace irscope::explanation
