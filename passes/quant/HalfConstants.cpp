#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Prepare.h"
#include "passes/rewrite/Recorder.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace irscope {
namespace {

constexpr StringLiteral kWidenConstant = "widen-float16-constant";

/// dequantize(c in float16)  ->  c in float32
Outcome widen(tfl::DequantizeOp op, RewriterBase &rewriter) {
  Value half = op.getInput();
  if (!constantAttr(half) || !getElementTypeOrSelf(half).isF16())
    return NoMatch();
  std::optional<Tensor> data = readConstant(half);
  if (!data || readerOfOpenShape(op))
    return refuse(op, "the values or the shape of its constant are not "
                      "available");
  std::string caption = "Widened " + mentionTensor(half) + " to float32.";
  rewriter.setInsertionPoint(op);
  rewriter.replaceOp(op, createConstant(rewriter, half.getLoc(),
                                        cast(*data, DType::F32),
                                        rewriter.getF32Type()));
  return applied(nullptr, caption,
                 "Behind a Dequantize it could not be given a scale.");
}

} // namespace

Phase widenHalfConstants(const PrepareOptions &options) {
  return forEachBlock(
      {{kWidenConstant.str(), "Make float16 weights float32, to be quantized"}},
      [options](Block &block, Recorder &recorder) {
        if (!options.postTraining || !options.infersScales(block))
          return;
        for (Operation *op : opsWhere(block, llvm::IsaPred<tfl::DequantizeOp>))
          recorder.step(kWidenConstant, op, [&](RewriterBase &rewriter) {
            return widen(llvm::cast<tfl::DequantizeOp>(op), rewriter);
          });
      });
}

} // namespace irscope
