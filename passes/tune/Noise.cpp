#include "passes/tune/Noise.h"

#include "model/interp/Interpreter.h"
#include "model/tensor/Convert.h"
#include "passes/calibrate/Stats.h"
#include "passes/quant/Passes.h"
#include "passes/tune/Tuning.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace irscope {

LogicalResult quantizePlainly(ModuleOp copy, PassOptions options) {
  options.values["post-training-quantize"] = true;
  options.values["quantize-signed"] = true;
  options.values["emit-quant-adaptor-ops"] = true;
  for (const PassSpec &pass :
       {prepareQuantize(), quantizeOps(), postQuantize(), removeCasts()})
    if (failed(runUnrecorded(pass, copy, options)))
      return failure();
  return success();
}

FailureOr<DenseMap<Value, double>>
accumulatedNoise(func::FuncOp function, const Samples &samples,
                 const PassOptions &options) try {
  constexpr size_t kMostSamples = 8;
  IRMapping copies;
  OwningOpRef<ModuleOp> copy =
      cast<ModuleOp>(function->getParentOp()->clone(copies));
  if (failed(quantizePlainly(*copy, options)))
    return failure();
  Interpreter exact(function);
  Interpreter rounded(
      cast<func::FuncOp>(copies.lookup(function.getOperation())));

  DenseMap<Value, double> sums, counts;
  for (size_t sample : SampleSplit(samples.size()).learned(kMostSamples)) {
    DenseMap<Value, std::pair<Value, Tensor>> originals;
    auto keep = [&](Value value, const Tensor &data) {
      if (statsOn(value) && copies.contains(value))
        originals[copies.lookup(value)] = {value, data};
    };
    auto compare = [&](Value value, const Tensor &data) {
      auto [original, wanted] = originals.lookup(value);
      if (!original || !data.quantization() || data.size() != wanted.size())
        return;
      Tensor real = realValues(data);
      double sum = 0, count = 0;
      for (auto [a, b] :
           llvm::zip(wanted.values<float>(), real.values<float>())) {
        sum += (a - b) * (a - b);
        count += a != 0;
      }
      sums[original] += sum;
      counts[original] += count;
    };
    // What cannot be run is left without a figure.
    std::vector<Tensor> inputs = samples[sample];
    llvm::consumeError(exact.run(inputs, keep).takeError());
    llvm::consumeError(rounded.run(inputs, compare).takeError());
  }
  for (auto &[tensor, sum] : sums)
    sum /= std::max(counts[tensor], 1.0);
  return sums;
} catch (const Error &error) {
  return emitError(function.getLoc()) << error.what();
}

} // namespace irscope
