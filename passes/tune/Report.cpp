// Tuning changes the weights, so what its result is scored against is noted on
// the function beforehand, and taken off by the report.

#include "model/Hash.h"
#include "model/dialect/common/Constants.h"
#include "model/interp/Interpreter.h"
#include "model/tensor/Convert.h"
#include "passes/calibrate/Passes.h"
#include "passes/calibrate/Sampling.h"
#include "passes/tune/Noise.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Tuning.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kNoteBaseline = "note-baseline";
constexpr StringLiteral kReportGain = "report-gain";
constexpr StringLiteral kFloatOutputs = "tune.float_outputs";
constexpr StringLiteral kPlainSqnr = "tune.plain_sqnr";

/// The real outputs of the samples that are set aside; of large ones, an even
/// selection.
Recorder::Numbers outputsAside(func::FuncOp function,
                               const Samples &samples) try {
  constexpr int64_t kMostOfEach = 2048;
  Interpreter interpreter(function);
  std::vector<float> numbers;
  for (size_t sample : SampleSplit(samples.size()).setAside()) {
    auto outputs = interpreter.run(samples[sample]);
    if (!outputs)
      return emitError(function.getLoc())
             << "cannot run sample " << sample << ": "
             << llvm::toString(outputs.takeError());
    for (const Tensor &output : *outputs) {
      if (!isFloat(output.dtype()) && !output.quantization())
        continue;
      Tensor real = realValues(output);
      int64_t count = std::min(real.size(), kMostOfEach);
      for (int64_t index = 0; index < count; ++index)
        numbers.push_back(
            real.values<float>()[count == real.size()
                                     ? index
                                     : Hash().add(index) % real.size()]);
    }
  }
  return numbers;
} catch (const Error &error) {
  return emitError(function.getLoc()) << error.what();
}

/// Not finite when the two cannot be compared, or are equal.
float sqnrOf(ArrayRef<float> exact, ArrayRef<float> rounded) {
  if (exact.size() != rounded.size())
    return NAN;
  double signal = 0, noise = 0;
  for (auto [a, b] : llvm::zip(exact, rounded)) {
    signal += double(a) * a;
    noise += double(a - b) * (a - b);
  }
  return float(10 * std::log10(signal / noise));
}

/// The float outputs, and then plain int8's SQNR.
Recorder::Numbers measureBaseline(func::FuncOp function, const Samples &samples,
                                  const PassOptions &options,
                                  Recorder::Progress progress) {
  IRMapping copies;
  OwningOpRef<ModuleOp> copy =
      cast<ModuleOp>(function->getParentOp()->clone(copies));
  progress(0, 2);
  if (failed(runUnrecorded(calibrate(), *copy, options)))
    return failure();
  progress(1, 2);
  if (failed(quantizePlainly(*copy, options)))
    return failure();
  Recorder::Numbers exact = outputsAside(function, samples);
  if (failed(exact))
    return failure();
  Recorder::Numbers plain = outputsAside(
      cast<func::FuncOp>(copies.lookup(function.getOperation())), samples);
  if (failed(plain))
    return failure();
  exact->push_back(sqnrOf(*exact, *plain));
  return exact;
}

std::string asideText(const Samples &samples) {
  size_t aside = SampleSplit(samples.size()).setAside().size();
  return llvm::formatv("{0} of {1} samples", aside, samples.size());
}

LogicalResult noteBaseline(const PassOptions &options, ModuleOp module,
                           Recorder &recorder) {
  FailureOr<func::FuncOp> found = functionToSample(module, options);
  if (failed(found))
    return failure();
  func::FuncOp function = *found;
  if (std::string reason = reasonNotToTune(function, options);
      !reason.empty()) {
    emitRemark(function.getLoc()) << "nothing is tuned: " << reason;
    return success();
  }
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();
  if (SampleSplit(samples->size()).setAside().empty()) {
    emitRemark(function.getLoc())
        << "tuning's gain is not measured: there are too few samples to set "
           "any aside";
    return success();
  }
  Recorder::Numbers numbers = recorder.job([&](Recorder::Progress progress) {
    return measureBaseline(function, *samples, options, progress);
  });
  if (failed(numbers))
    return failure();
  float sqnr = numbers->back();
  if (!std::isfinite(sqnr)) {
    emitRemark(function.getLoc())
        << "tuning's gain is not measured: the outputs have no finite SQNR";
    return success();
  }
  recorder.step(kNoteBaseline, function, [&](RewriterBase &rewriter) {
    Tensor outputs = Tensor::view(DType::F32, {int64_t(numbers->size() - 1)},
                                  numbers->data());
    rewriter.modifyOpInPlace(function, [&] {
      function->setAttr(kFloatOutputs, attrOf(module.getContext(), outputs));
      function->setAttr(kPlainSqnr, rewriter.getF32FloatAttr(sqnr));
    });
    return applied(
        nullptr,
        llvm::formatv("Set {0} aside; plain int8 has {1:f1} dB on them.",
                      asideText(*samples), sqnr),
        "Channel factors, weights and biases are fitted to the others. Ranges "
        "come from all, in both models.");
  });
  return success();
}

LogicalResult reportGain(const PassOptions &options, ModuleOp module,
                         Recorder &recorder) {
  FailureOr<func::FuncOp> found = functionToSample(module, options);
  if (failed(found))
    return failure();
  func::FuncOp function = *found;
  auto exact = function->getAttrOfType<DenseFPElementsAttr>(kFloatOutputs);
  auto plain = function->getAttrOfType<FloatAttr>(kPlainSqnr);
  if (!exact || !plain || !exact.getElementType().isF32())
    return success();
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();
  Recorder::Numbers tuned = recorder.job(
      [&](Recorder::Progress) { return outputsAside(function, *samples); });
  if (failed(tuned))
    return failure();
  double before = plain.getValueAsDouble();
  double after = sqnrOf(llvm::to_vector(exact.getValues<float>()), *tuned);
  std::string text = llvm::formatv(
      "{0} {1:f1} dB on the {2} set aside: {3:f1} dB, against plain int8's "
      "{4:f1}",
      after >= before ? "gained" : "lost", std::abs(after - before),
      asideText(*samples), after, before);
  recorder.step(kReportGain, function, [&](RewriterBase &rewriter) {
    emitRemark(function.getLoc()) << "tuning " << text;
    rewriter.modifyOpInPlace(function, [&] {
      function->removeAttr(kFloatOutputs);
      function->removeAttr(kPlainSqnr);
    });
    return applied(nullptr, "Tuning " + text + ".",
                   "That is the SQNR of the outputs against the float model's. "
                   "On few samples it varies by several dB.");
  });
  return success();
}

} // namespace

PassSpec tuneBaseline() {
  std::vector<OptionSpec> options = dataOptions();
  options.push_back(perTensorOption());
  return {"tune-baseline", "Set samples aside, and score plain int8 on them",
          std::move(options), [](const PassOptions &given) {
            return std::vector<Phase>{
                {{{kNoteBaseline.str(), "Note what tuning is scored against"}},
                 std::bind_front(noteBaseline, given)}};
          }};
}

PassSpec tuneReport() {
  return {"tune-report", "Score the tuned model on the samples set aside",
          dataOptions(), [](const PassOptions &given) {
            return std::vector<Phase>{
                {{{kReportGain.str(), "Say what tuning has gained"}},
                 std::bind_front(reportGain, given)}};
          }};
}

} // namespace irscope
