#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/dialect/tfl/TflOps.h"
#include "passes/calibrate/Sampling.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Phases.h"
#include "passes/tune/Passes.h"
#include "passes/tune/Tuning.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kPoolToMean = "pool-to-mean";

/// average_pool(x) over the whole image  ->  mean(x)
Outcome poolToMean(tfl::AveragePool2DOp pool, RewriterBase &rewriter,
                   size_t samples) {
  ArrayRef<int64_t> image = shapeOf(pool.getInput());
  ArrayRef<int64_t> result = shapeOf(pool);
  if (image.size() != 4 || result.size() != 4 || !isF32(pool) ||
      result[1] != 1 || result[2] != 1 || image[1] != pool.getFilterHeight() ||
      image[2] != pool.getFilterWidth() || image[1] * image[2] == 1)
    return NoMatch();
  if (activationOf(pool) != "NONE")
    return refuse(pool, "a Mean cannot apply its " +
                            activationTitle(activationOf(pool)));
  // Each sample gives a channel only one average.
  if (samples < kEnoughSamples)
    return refuse(
        pool, "there are too few samples to tell the range of its averages");
  std::string caption = "Made " + mention(pool) + " a Mean.";
  Value axes =
      createConstant(rewriter, rewriter.getUnknownLoc(), indexVector({1, 2}));
  auto mean = rewriter.replaceOpWithNewOp<tfl::MeanOp>(
      pool, pool.getType(), pool.getInput(), axes, /*keep_dims=*/true);
  return applied(mean, caption,
                 "A pool keeps its input's scale, which is too coarse for "
                 "averages; a Mean has its own.");
}

LogicalResult tuneOps(func::FuncOp function, const PassOptions &options,
                      Recorder &recorder) {
  FailureOr<Samples> samples = loadSamples(function, options);
  if (failed(samples))
    return failure();
  for (Operation *op : opsWhere(function, llvm::IsaPred<tfl::AveragePool2DOp>))
    recorder.step(kPoolToMean, op, [&](RewriterBase &rewriter) {
      return poolToMean(cast<tfl::AveragePool2DOp>(op), rewriter,
                        samples->size());
    });
  return success();
}

} // namespace

PassSpec tuneGraph() {
  return tuningPass(
      "tune-graph", "Swap ops for equal ones that round less", {},
      {{kPoolToMean.str(), "Give a global average pool a scale of its own"}},
      tuneOps);
}

} // namespace irscope
