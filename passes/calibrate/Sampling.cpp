#include "passes/calibrate/Sampling.h"

#include "model/dialect/common/Entry.h"
#include "model/interp/Interpreter.h"
#include "model/kernels/Parallel.h"
#include "model/tensor/Range.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Recipes.h"

#include <thread>

using namespace mlir;

namespace irscope {
namespace {

bool isRecurrent(Operation *model) {
  return model
      ->walk([](Operation *op) {
        return hasRecipe(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// What went wrong; empty if nothing did.
std::string runSample(func::FuncOp function, const Interpreter &interpreter,
                      const Samples &samples, size_t sample,
                      Interpreter::Memory *memory, SampleObserver observer) {
  std::vector<Tensor> inputs;
  try {
    inputs = samples[sample];
  } catch (const Error &error) {
    return error.what();
  }
  for (auto [argument, data] : llvm::zip(function.getArguments(), inputs))
    if (data.dtype() == DType::F32 && !rangeOf(data.values<float>()).finite)
      return "the data for " + mentionTensor(argument) +
             " holds a NaN or an infinity";
  auto observe = [&](Value value, const Tensor &data) {
    observer(sample, value, data);
  };
  auto outputs = memory ? interpreter.resume(inputs, *memory, observe)
                        : interpreter.run(inputs, observe);
  return outputs ? "" : llvm::toString(outputs.takeError());
}

} // namespace

std::vector<OptionSpec> dataOptions() {
  return {{"data", std::string(),
           "An .npz or .npy of inputs, a folder of images, or 'random'"},
          {"signature", std::string(), "The function that the data is for"},
          {"resize", std::string(), "For images: stretch or crop"},
          {"mean", std::string(), "For images: subtracted from each pixel"},
          {"scale", std::string(), "For images: multiplies what is left"}};
}

FailureOr<func::FuncOp> functionToSample(ModuleOp module,
                                         const PassOptions &options) {
  const auto &signature = options.get<std::string>("signature");
  func::FuncOp function = chosenFunction(module, signature);
  if (!function && !signature.empty())
    return emitError(module.getLoc()) << noSuchSignature(module, signature);
  if (!function || function.isExternal())
    return emitError(module.getLoc()) << "there is no function to calibrate";
  return function;
}

FailureOr<Samples> loadSamples(func::FuncOp function,
                               const PassOptions &options) {
  auto text = [&](StringRef name) { return options.get<std::string>(name); };
  llvm::Expected<Samples> samples = Samples::load(
      text("data"), function, {text("resize"), text("mean"), text("scale")});
  if (!samples)
    return emitError(function.getLoc()) << llvm::toString(samples.takeError());
  if (samples->size() == 0)
    return emitError(function.getLoc()) << text("data") << " holds no samples";
  return std::move(*samples);
}

LogicalResult observeSamples(func::FuncOp function, const PassOptions &options,
                             Recorder::Progress progress,
                             SampleObserver observer) {
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();
  Interpreter interpreter(function);
  // As in TFLite's calibrator, a state lasts from one sample to the next.
  Interpreter::Memory memory;
  bool isInOrder = isRecurrent(function->getParentOp());
  // A few samples for each core at a time, so that the one that an error names
  // does not depend on timing.
  size_t count = samples->size();
  size_t batch = 8 * size_t(std::max(std::thread::hardware_concurrency(), 1u));
  for (size_t first = 0; first < count; first += batch) {
    progress(first, count);
    std::vector<std::string> errors(std::min(batch, count - first));
    auto run = [&](size_t index) {
      errors[index] = runSample(function, interpreter, *samples, first + index,
                                isInOrder ? &memory : nullptr, observer);
    };
    if (isInOrder)
      llvm::for_each(llvm::seq(errors.size()), run);
    else
      parallelFor(errors.size(), run);
    for (auto [index, error] : llvm::enumerate(errors))
      if (!error.empty())
        return emitError(function.getLoc())
               << "cannot calibrate on " << options.get<std::string>("data")
               << ": sample " << first + index << ": " << error;
  }
  progress(count, count);
  return success();
}

} // namespace irscope
