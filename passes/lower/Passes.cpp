#include "passes/lower/Passes.h"

#include "passes/canonical/Rewrites.h"
#include "passes/fold/Fold.h"
#include "passes/lower/Limits.h"
#include "passes/lower/Rewrites.h"

namespace irscope {

using namespace lower;

PassSpec tfShapeInference() {
  return {"tf-shape-inference",
          "Work out each tensor's shape, and compute what depends only on "
          "shapes and constants",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{inferShape(), foldConstants(), foldKnownSizes()}},
                    checkShapes()};
          }};
}

PassSpec tfLayoutOptimization() {
  return {"tf-layout-optimization",
          "Run channels-first layers channels-last, with as few transposes as "
          "possible",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {
                {{useChannelsLast(), sinkTranspose(), composeTransposes()}}};
          }};
}

PassSpec legalizeControlFlow() {
  return {"tfl-legalize-tf-while",
          "Replace While, If and Case with TFLite's, which hold their own ops",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {lowerControlFlow(),
                    {{canonical::captureLoopInvariants(),
                      canonical::dropUnusedLoopValues()}}};
          }};
}

PassSpec lowerTensorLists() {
  return {"tfl-lower-static-tensor-list",
          "Keep each list of tensors as one tensor with a row for each",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{lowerTensorList(), inferShape()}}};
          }};
}

PassSpec identifyDilatedConv() {
  return {
      "tfl-identify-dilated-conv",
      "Find the convolutions that are dilated by moving blocks to the batch",
      {},
      [](const PassOptions &) -> std::vector<Phase> {
        return {{{findDilatedConv()}}};
      }};
}

PassSpec prepareTf() {
  return {"tfl-prepare-tf",
          "Remove identities, expand what TFLite lacks and lower convolutions",
          {{"unfold_batchmatmul", true,
            "Replace a BatchMatMul with a MatMul for each matrix"},
           {"allow-bf16-and-f16-type-legalization", false,
            "Also lower convolutions of 16-bit floats"},
           {"use-fake-quant-num-bits", false,
            "Keep the number of steps of fake quantization below 8 bits"}},
          [](const PassOptions &options) -> std::vector<Phase> {
            Rewrite mark =
                markFakeQuant(options.get<bool>("use-fake-quant-num-bits"));
            std::vector<Rewrite> last = {lowerConv(), lowerDepthwiseConv()};
            if (options.get<bool>("allow-bf16-and-f16-type-legalization"))
              llvm::transform(last, last.begin(), withoutLimits);
            if (options.get<bool>("unfold_batchmatmul"))
              last.push_back(unrollBatchMatMul());
            last.insert(last.end(),
                        {expandBatchNorm(), expandEinsum(), expandScatter(),
                         orientMatMul(), spellOutSlice(), splitByAxis(),
                         widenRfft(), rearrangeBeforeQuantizing(false),
                         foldFakeQuant()});
            // A dilated convolution is recognized only while it is a tf op.
            return {{{unwrapFakeQuant(), removeIdentity(), foldConstants(),
                      fixReshapeTarget(), composeTransposes(),
                      mergeReshapeIntoTranspose(), removeShapeOfFill(),
                      simplifyXlaOp(), expandCompound(), findDilatedConv()}},
                    {{mark, foldFakeQuant(), spreadFakeQuant()}},
                    {std::move(last)},
                    lowerConstants(/*lite=*/true),
                    gatherConstants()};
          }};
}

PassSpec legalizeTf() {
  return {"tfl-legalize-tf",
          "Replace the remaining TensorFlow ops with TFLite's",
          {{"run-tfl-runtime-verification", true,
            "Make only ops that TFLite has kernels for"},
           {"preserve-assert-op", false, "Keep assertions"}},
          [](const PassOptions &options) -> std::vector<Phase> {
            std::vector<Rewrite> rewrites = {
                lowerBiasAdd(),      lowerMatMul(),    lowerTransposeConv(),
                lowerConv3D(),       lowerPool(),      lowerElementwise(),
                broadcastOperands(), expandFunction(), lowerActivation(),
                lowerReduction(),    lowerResize(),    lowerArrayOp(),
                lowerSearch(),       lowerDiagonal(),  lowerRandom(),
                lowerRecurrent(),    lowerFakeQuant(), expandCompound()};
            if (!options.get<bool>("run-tfl-runtime-verification"))
              llvm::transform(rewrites, rewrites.begin(), withoutLimits);
            if (!options.get<bool>("preserve-assert-op"))
              rewrites.push_back(removeAssert());
            rewrites.push_back(lowerOther(rewrites));
            rewrites.insert(rewrites.begin(),
                            {foldConstants(), rearrangeBeforeQuantizing(true),
                             removeVariableRead()});
            return {{std::move(rewrites)}, lowerConstants(/*lite=*/false)};
          }};
}

PassSpec raiseCustomOps() {
  return {"tfl-raise-custom-ops",
          "Wrap each unknown TensorFlow op, to be written as a custom op",
          {{"test-raise-tf-targets", std::vector<std::string>(),
            "Known ops to wrap as well"}},
          [](const PassOptions &options) -> std::vector<Phase> {
            return {{{wrapCustomOp(options.get<std::vector<std::string>>(
                "test-raise-tf-targets"))}}};
          }};
}

PassSpec splitMergedOperands() {
  return {"tfl-split-merged-operands",
          "Give each state of a recurrent layer a tensor of its own",
          {},
          [](const PassOptions &) -> std::vector<Phase> {
            return {{{separateState()}}};
          }};
}

} // namespace irscope
