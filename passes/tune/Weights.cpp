#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "passes/calibrate/Sampling.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Passes.h"
#include "passes/quant/Scales.h"
#include "passes/tune/LayerRows.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Rounding.h"
#include "passes/tune/Tuning.h"
#include "passes/tune/Walk.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kRound = "round-weights-together";
constexpr StringLiteral kCorrectBias = "correct-bias";

constexpr size_t kMostBytesOfSamples = size_t(384) << 20;
constexpr size_t kMostSamples = 512;
constexpr int64_t kMostColumns = 1280;
constexpr int64_t kMostRowValues = 12 << 20;
/// A job's result holds the new weights, and crosses between processes.
constexpr int64_t kMostWeights = 64 << 20;

/// The Quantize through which one layer alone reads a float constant, or null.
tfl::QuantizeOp castOf(OpOperand &use) {
  Value integers = integersRead(use.get());
  auto quantize =
      integers ? integers.getDefiningOp<tfl::QuantizeOp>() : nullptr;
  return quantize && use.get().hasOneUse() && integers.hasOneUse() &&
                 isFloatTensor(quantize.getInput()) &&
                 readConstant(quantize.getInput())
             ? quantize
             : nullptr;
}

/// A layer that is about to be quantized, with its float constants.
struct Candidate {
  static std::optional<Candidate> of(Operation *op) {
    std::optional<Layer> layer = Layer::of(op);
    tfl::QuantizeOp weights = layer ? castOf(*layer->weights) : nullptr;
    if (!weights)
      return std::nullopt;
    Candidate candidate{*layer,
                        *readConstant(weights.getInput()),
                        {},
                        *quantizationOf(scaleOf(weights))};
    if (tfl::QuantizeOp bias = castOf(*layer->bias))
      if (Tensor data = *readConstant(bias.getInput());
          data.size() == layer->channels())
        candidate.bias = data;
    const Quantization &scale = candidate.scale;
    if (llvm::any_of(scale.zeroPoints,
                     [](int64_t zero) { return zero != 0; }) ||
        scale.storageMin > -scale.storageMax ||
        (scale.axis >= 0 && scale.axis != layer->channelAxis))
      return std::nullopt;
    return candidate;
  }

  Layer layer;
  /// The bias is absent when there is none to correct.
  Tensor weights, bias;
  Quantization scale;
};

std::vector<Candidate> candidatesIn(func::FuncOp function) {
  std::vector<Candidate> candidates;
  int64_t total = 0;
  for (Operation &op : function.getOps())
    if (std::optional<Candidate> candidate = Candidate::of(&op);
        candidate && total + candidate->weights.size() <= kMostWeights) {
      total += candidate->weights.size();
      candidates.push_back(std::move(*candidate));
    }
  return candidates;
}

struct Constants {
  Tensor weights, bias;
};

/// The constants with which the layer makes of `rounded` what it made of
/// `exact`; nothing if they cannot be had.
std::optional<Constants> refit(const Candidate &candidate,
                               const LayerRows &rows, ArrayRef<Tensor> exact,
                               ArrayRef<Tensor> rounded) {
  std::vector<LayerRows::Part> parts = rows.parts(kMostColumns);
  auto samples = double(exact.size());
  auto depth = double(parts.front().columns.size());
  int64_t count =
      std::min({rows.rowsPerSample() * int64_t(exact.size()),
                std::max<int64_t>(knob("ROWS", 8192), 8 * int64_t(depth)),
                std::max<int64_t>(kMostRowValues / rows.width(), 1)});
  // The rows of one sample are much alike.
  double evidence =
      std::min(double(count),
               samples * std::pow(rows.rowsPerSample(), knob("EV", 0.75)));
  RoundingProblem common{
      .exactRows = rows.gather(exact, count),
      .roundedRows = rows.gather(rounded, count),
      .mostSteps = float(candidate.scale.storageMax),
      .hasBias = bool(candidate.bias),
      .roundingRidge = knob("R0", 0.005) + knob("R1", 0.1) * depth / evidence,
      .refitRidge = knob("F0", 0.002) + knob("F1", 1) * depth / evidence};
  for (const Tensor &each : {common.exactRows, common.roundedRows})
    if (!rangeOf(each.values<float>()).finite)
      return std::nullopt;

  const std::vector<double> &steps = candidate.scale.scales;
  std::vector<Rounding> answers(parts.size());
  auto solve = [&](size_t index) {
    const LayerRows::Part &part = parts[index];
    RoundingProblem problem = common;
    problem.columns = part.columns;
    for (int64_t at : part.weights)
      problem.weights.push_back(candidate.weights.values<float>()[at]);
    for (int64_t channel = 0; channel < part.channels; ++channel)
      problem.steps.push_back(
          float(steps[(part.firstChannel + channel) % steps.size()]));
    answers[index] = roundWeights(problem);
  };
  parallelFor(parts.size(), solve);

  Constants fitted{Tensor::allocate(DType::F32, candidate.weights.shape())};
  if (candidate.bias)
    fitted.bias = Tensor::copyOf(DType::F32, candidate.bias.shape(),
                                 candidate.bias.bytes().data());
  // The mean error of few samples is mostly chance.
  double trust = samples / (samples + knob("BT", 3));
  for (auto [part, answer] : llvm::zip(parts, answers)) {
    for (auto [at, weight] : llvm::zip(part.weights, answer.weights))
      fitted.weights.mutableValues<float>()[at] = weight;
    for (int64_t channel = 0; fitted.bias && channel < part.channels; ++channel)
      fitted.bias.mutableValues<float>()[part.firstChannel + channel] -= float(
          answer.weightsError[channel] + trust * answer.inputError[channel]);
  }
  if (!rangeOf(fitted.weights.values<float>()).finite ||
      !rangeOf(fitted.bias.values<float>()).finite)
    return std::nullopt;
  return fitted;
}

/// Goes through the float model and its quantized copy side by side.
class Fitting {
public:
  Fitting(func::FuncOp function, const IRMapping &copies,
          ArrayRef<std::vector<Tensor>> inputs)
      : m_copies(copies), m_exact(function, inputs, /*ignoresCasts=*/true),
        m_rounded(cast<func::FuncOp>(copies.lookup(function.getOperation())),
                  inputs, /*ignoresCasts=*/false) {}

  /// The layers that follow then see this one as it was fitted.
  std::optional<Constants> fit(const Candidate &candidate) {
    const Layer &layer = candidate.layer;
    Layer twin = *Layer::of(m_copies.lookup(layer.op));
    if (!scaleOf(twin.result()))
      return std::nullopt;
    m_exact.advanceTo(layer.op);
    m_rounded.advanceTo(twin.op);
    Walk::Batch exact = m_exact.batchOf(layer.input->get());
    Walk::Batch rounded = m_rounded.batchOf(twin.input->get());
    if (exact.empty() || exact.size() != rounded.size() ||
        llvm::any_of(llvm::concat<Tensor>(exact, rounded), [&](Tensor &each) {
          return each.shape() != exact[0].shape();
        }))
      return std::nullopt;
    // A transposed convolution's first operand is its result's shape.
    Walk::Batch first = m_exact.batchOf(layer.op->getOperand(0));
    std::optional<LayerRows> rows = LayerRows::of(
        layer, exact[0].shape(), candidate.weights.shape(),
        !first.empty() && isInteger(first[0].dtype()) ? toIntegers(first[0])
                                                      : Shape());
    std::optional<Constants> fitted =
        rows ? refit(candidate, *rows, exact, rounded) : std::nullopt;
    if (fitted) {
      substitute(*twin.weights, fitted->weights);
      substitute(*twin.bias, fitted->bias);
    }
    return fitted;
  }

private:
  void substitute(OpOperand &use, const Tensor &real) {
    if (std::optional<Tensor> old = constantData(use.get());
        real && old && old->quantization())
      m_rounded.substitute(use.getOperandNumber(),
                           quantize(real, old->dtype(), *old->quantization()));
  }

  const IRMapping &m_copies;
  Walk m_exact, m_rounded;
};

/// As many of the samples as can be held at the model's widest point.
std::vector<std::vector<Tensor>> inputsToFit(func::FuncOp function,
                                             const Samples &samples) {
  Walk trial(function, {samples[0]}, /*ignoresCasts=*/true);
  trial.advanceTo(function.front().getTerminator());
  // The quantized copy takes a quarter more.
  size_t each = trial.mostBytesHeld() * 5 / 4 + 1;
  std::vector<std::vector<Tensor>> inputs;
  for (size_t sample : SampleSplit(samples.size())
                           .learned(std::clamp<size_t>(
                               kMostBytesOfSamples / each, 1, kMostSamples)))
    inputs.push_back(samples[sample]);
  return inputs;
}

/// For each candidate a 0, or a 1 and its new weights and bias.
Recorder::Numbers fitAll(func::FuncOp function, ArrayRef<Candidate> candidates,
                         const PassOptions &options,
                         Recorder::Progress progress) try {
  FailureOr<Samples> samples = loadSamples(function, options);
  IRMapping copies;
  OwningOpRef<ModuleOp> copy =
      cast<ModuleOp>(function->getParentOp()->clone(copies));
  if (failed(samples) || failed(runUnrecorded(quantizeOps(), *copy)))
    return failure();
  Fitting fitting(function, copies, inputsToFit(function, *samples));
  std::vector<float> numbers;
  for (auto [index, candidate] : llvm::enumerate(candidates)) {
    progress(index, candidates.size());
    std::optional<Constants> fitted = fitting.fit(candidate);
    numbers.push_back(fitted ? 1 : 0);
    if (fitted)
      for (const Tensor &data : {fitted->weights, fitted->bias})
        llvm::append_range(numbers, data.values<float>());
  }
  progress(candidates.size(), candidates.size());
  return numbers;
} catch (const Error &error) {
  return emitError(function.getLoc())
         << "cannot tune the weights: " << error.what();
}

void replaceConstant(RewriterBase &rewriter, OpOperand &use,
                     const Tensor &data) {
  OpOperand &input = castOf(use).getInputMutable();
  setConstant(rewriter, input, data, input.get().getLoc());
}

Outcome setWeights(RewriterBase &rewriter, const Candidate &candidate,
                   const Tensor &weights) {
  Tensor nearest = quantize(candidate.weights, DType::I32, candidate.scale);
  Tensor chosen = quantize(weights, DType::I32, candidate.scale);
  size_t moved = 0;
  for (auto [a, b] :
       llvm::zip(nearest.values<int32_t>(), chosen.values<int32_t>()))
    moved += a != b;
  if (moved == 0)
    return NoMatch();
  Operation *op = candidate.layer.op;
  replaceConstant(rewriter, *candidate.layer.weights, weights);
  return applied(op,
                 llvm::formatv("Rounded {0} of {1}'s {2} weights to another "
                               "step than the nearest.",
                               moved, mention(op), weights.size()),
                 "On the samples, their errors then cancel each other and some "
                 "of the input's.");
}

Outcome setBias(RewriterBase &rewriter, const Candidate &candidate,
                const Tensor &bias) {
  float most = 0;
  for (auto [a, b] :
       llvm::zip(candidate.bias.values<float>(), bias.values<float>()))
    most = std::max(most, std::abs(a - b));
  if (most == 0)
    return NoMatch();
  Operation *op = candidate.layer.op;
  replaceConstant(rewriter, *candidate.layer.bias, bias);
  return applied(
      op, "Moved " + mention(op) + "'s bias by up to " + numberText(most) + ".",
      "That takes out each channel's mean error on the samples.");
}

LogicalResult tuneWeightsOf(func::FuncOp function, const PassOptions &options,
                            Recorder &recorder) {
  std::vector<Candidate> candidates = candidatesIn(function);
  if (candidates.empty())
    return success();
  Recorder::Numbers numbers = recorder.job([&](Recorder::Progress progress) {
    return fitAll(function, candidates, options, progress);
  });
  if (failed(numbers))
    return failure();
  const float *next = numbers->data();
  auto take = [&](const Tensor &like) {
    next += like.size();
    return Tensor::view(DType::F32, like.shape(), next - like.size());
  };
  for (const Candidate &candidate : candidates) {
    if (*next++ == 0)
      continue;
    Tensor weights = take(candidate.weights);
    recorder.step(kRound, candidate.layer.op, [&](RewriterBase &rewriter) {
      return setWeights(rewriter, candidate, weights);
    });
    if (!candidate.bias)
      continue;
    Tensor bias = take(candidate.bias);
    recorder.step(kCorrectBias, candidate.layer.op,
                  [&](RewriterBase &rewriter) {
                    return setBias(rewriter, candidate, bias);
                  });
  }
  return success();
}

} // namespace

PassSpec tuneWeights() {
  return tuningPass(
      "tune-weights", "Round weights and correct biases to fit the samples", {},
      {{kRound.str(), "Round a layer's weights so that their errors cancel"},
       {kCorrectBias.str(), "Take a layer's mean error out of its bias"}},
      tuneWeightsOf);
}

} // namespace irscope
