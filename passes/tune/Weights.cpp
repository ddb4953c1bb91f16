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
constexpr int64_t kUsualRows = 8192;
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
  Tensor weights;
  /// For each channel, if there is a bias: the mean error that the new weights
  /// bring, and the one that comes with the input.
  Tensor weightsError, inputError;
};

Tensor minus(const Tensor &bias, const Tensor &error) {
  Tensor result = Tensor::allocate(DType::F32, bias.shape());
  std::ranges::transform(bias.values<float>(), error.values<float>(),
                         result.mutableValues<float>().begin(), std::minus());
  return result;
}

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
                std::max(kUsualRows, 8 * int64_t(depth)),
                std::max<int64_t>(kMostRowValues / rows.width(), 1)});
  // The ridges grow as the evidence for each weight shrinks, and the rows of
  // one sample are much alike. A freer refit learns the samples' own errors.
  double evidence =
      std::min(double(count), samples * std::pow(rows.rowsPerSample(), 0.75));
  RoundingProblem common{.exactRows = rows.gather(exact, count),
                         .roundedRows = rows.gather(rounded, count),
                         .mostSteps = float(candidate.scale.storageMax),
                         .hasBias = bool(candidate.bias),
                         .roundingRidge = 0.005 + 0.1 * depth / evidence,
                         .refitRidge = 1 + 10 * depth / evidence};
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

  Shape channels = {candidate.bias.size()};
  Constants fitted{Tensor::allocate(DType::F32, candidate.weights.shape()),
                   Tensor::zeros(DType::F32, channels),
                   Tensor::zeros(DType::F32, channels)};
  // The mean error of few samples is mostly chance.
  auto trust = float(samples / (samples + 3));
  for (auto [part, answer] : llvm::zip(parts, answers)) {
    for (auto [at, weight] : llvm::zip(part.weights, answer.weights))
      fitted.weights.mutableValues<float>()[at] = weight;
    for (int64_t own = 0; candidate.bias && own < part.channels; ++own) {
      int64_t channel = part.firstChannel + own;
      fitted.weightsError.mutableValues<float>()[channel] +=
          answer.weightsError[own];
      fitted.inputError.mutableValues<float>()[channel] +=
          trust * answer.inputError[own];
    }
  }
  for (const Tensor &each :
       {fitted.weights, fitted.weightsError, fitted.inputError})
    if (!rangeOf(each.values<float>()).finite)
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
    if (fitted)
      substitute(*twin.weights, fitted->weights);
    if (fitted && candidate.bias)
      substitute(*twin.bias, minus(minus(candidate.bias, fitted->weightsError),
                                   fitted->inputError));
    return fitted;
  }

private:
  void substitute(OpOperand &use, const Tensor &real) {
    if (std::optional<Tensor> old = constantData(use.get());
        old && old->quantization())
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

/// For each candidate a 0, or a 1 and its Constants.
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
      for (const Tensor &data :
           {fitted->weights, fitted->weightsError, fitted->inputError})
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

void takeOutOfBias(RewriterBase &rewriter, const Layer &layer,
                   const Tensor &error) {
  replaceConstant(rewriter, *layer.bias,
                  minus(*readConstant(originOf(layer.bias->get())), error));
}

Outcome setWeights(RewriterBase &rewriter, const Candidate &candidate,
                   const Constants &fitted) {
  const Tensor &weights = fitted.weights;
  Tensor nearest = quantize(candidate.weights, DType::I32, candidate.scale);
  Tensor chosen = quantize(weights, DType::I32, candidate.scale);
  size_t moved = 0;
  for (auto [a, b] :
       llvm::zip(nearest.values<int32_t>(), chosen.values<int32_t>()))
    moved += a != b;
  if (moved == 0 && !candidate.bias)
    return NoMatch();
  Operation *op = candidate.layer.op;
  replaceConstant(rewriter, *candidate.layer.weights, weights);
  if (candidate.bias)
    takeOutOfBias(rewriter, candidate.layer, fitted.weightsError);
  return applied(op,
                 llvm::formatv("Rounded {0} of {1}'s {2} weights to another "
                               "step than the nearest.",
                               moved, mention(op), weights.size()),
                 "On the samples, their errors then cancel each other and some "
                 "of the input's.");
}

Outcome correctBias(RewriterBase &rewriter, const Layer &layer,
                    const Tensor &error) {
  ValueRange range = rangeOf(error.values<float>());
  float most = std::max(-range.min, range.max);
  if (!(most > 0))
    return NoMatch();
  takeOutOfBias(rewriter, layer, error);
  return applied(
      layer.op,
      "Moved " + mention(layer.op) + "'s bias by up to " + numberText(most) +
          ".",
      "That takes out the mean error that its input brings to each channel.");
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
    return Tensor::view(DType::F32, like ? like.shape() : Shape{0},
                        next - like.size());
  };
  for (const Candidate &candidate : candidates) {
    if (*next++ == 0)
      continue;
    Constants fitted{take(candidate.weights), take(candidate.bias),
                     take(candidate.bias)};
    recorder.step(kRound, candidate.layer.op, [&](RewriterBase &rewriter) {
      return setWeights(rewriter, candidate, fitted);
    });
    recorder.step(
        kCorrectBias, candidate.layer.op, [&](RewriterBase &rewriter) {
          return correctBias(rewriter, candidate.layer, fitted.inputError);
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
