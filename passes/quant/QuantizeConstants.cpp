#include "model/dialect/common/Constants.h"
#include "model/tensor/Chunks.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Quantize.h"
#include "passes/quant/Scales.h"

#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;

namespace irscope {
namespace {

/// dequantize(quantize(c))  ->  c
Outcome keepConstantFloat(tfl::DequantizeOp dequantize,
                          RewriterBase &rewriter) {
  auto quantize = dequantize.getInput().getDefiningOp<tfl::QuantizeOp>();
  if (!quantize || !matchPattern(quantize.getInput(), m_Constant()) ||
      !isFloatTensor(quantize.getInput()) || readerOfOpenShape(dequantize))
    return NoMatch();
  std::string caption = "Kept " + mentionTensor(dequantize) + " in float.";
  Value constant = quantize.getInput();
  rewriter.setInsertionPoint(quantize);
  if (!isVariableTensor(constant.getDefiningOp()))
    constant = tfl::ConstOp::create(rewriter, constant.getLoc(),
                                    constantAttr(constant));
  rewriter.replaceOp(dequantize, constant);
  return applied(nullptr, caption,
                 "A float op reads it, so rounding would gain nothing.");
}

double largestError(const Tensor &real, const Tensor &integers) {
  ScaleCursor scales(*integers.quantization(), integers.shape());
  const float *originals = real.values<float>().data();
  // The bits of sizes are in the sizes' order, and the greatest of integers is
  // found with vectors.
  int32_t largest = 0;
  forEachChunk<double>(integers, [&](int64_t first, std::span<double> chunk) {
    scales.map(chunk, kDequantizing);
    int32_t most = largest;
    for (size_t i = 0; i < chunk.size(); ++i) {
      float error = std::abs(originals[first + i] - float(chunk[i]));
      most = std::max(most, error > 0 ? std::bit_cast<int32_t>(error) : 0);
    }
    largest = most;
  });
  return std::bit_cast<float>(largest);
}

/// quantize(c)  ->  the integers
Outcome quantizeConstant(tfl::QuantizeOp op, RewriterBase &rewriter,
                         const QuantizeOptions &options) {
  quant::QuantizedType scale = scaleOf(op.getOutput());
  if (!scale || !constantAttr(op.getInput()))
    return NoMatch();
  bool isVariable = isVariableTensor(op.getInput().getDefiningOp());
  std::optional<Tensor> data =
      isVariable ? constantData(op.getInput()) : readConstant(op.getInput());
  if (!data || readerOfOpenShape(op))
    return refuse(op, "the values or the shape of its constant are not "
                      "available");
  Tensor real, integers;
  try {
    real = realValues(*data);
    integers = (options.roundsInFloat ? quantizeInFloat : quantize)(
        real, *dtypeOf(scale), *quantizationOf(scale));
  } catch (const Error &error) {
    return refuse(op, error.what());
  }

  std::string caption =
      "Rounded " + mentionTensor(op) + " to " + storageText(scale) + ".";
  Operation *reader = op->hasOneUse() ? *op->user_begin() : nullptr;
  Operation *stored =
      createConstant(rewriter, op.getInput().getLoc(), integers, scale)
          .getDefiningOp();
  if (isVariable)
    stored->setAttr("tfl.is_variable", rewriter.getUnitAttr());
  else if (op->hasAttr(kVolatile) && !options.isDynamic)
    stored->setAttr(kVolatile, rewriter.getUnitAttr());
  rewriter.replaceOp(op, stored);
  return applied(reader, caption,
                 "Of " + Twine(real.size()) +
                     " values, none moved by more "
                     "than " +
                     numberText(largestError(real, integers)) + ".");
}

} // namespace

Rewrite keepConstantsFloat() {
  return Rewrite{"keep-constant-float", "Leave a float op's constant unrounded"}
      .on<tfl::DequantizeOp>(keepConstantFloat);
}

Rewrite quantizeConstants(const QuantizeOptions &options) {
  return Rewrite{"quantize-constant", "Round a constant to its integers"}
      .on<tfl::QuantizeOp>(
          [options](tfl::QuantizeOp op, RewriterBase &rewriter) {
            return quantizeConstant(op, rewriter, options);
          });
}

} // namespace irscope
