#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Kept.h"
#include "model/dialect/common/Names.h"
#include "model/tensor/Convert.h"
#include "passes/fold/ConstantValues.h"
#include "passes/quant/Biases.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Quantize.h"
#include "passes/quant/Scales.h"

using namespace mlir;

namespace irscope {
namespace {

bool isInt16(quant::QuantizedType scale) {
  return isa_and_nonnull<quant::UniformQuantizedType>(scale) &&
         storageText(scale) == "int16";
}

/// Gives the biases of the layers that read `real` its present scale.
void updateBiases(RewriterBase &rewriter, Value real) {
  for (Operation *reader : real.getUsers())
    for (const Bias &bias : biasesOf(reader))
      if (Value integers = integersRead(bias.use->get());
          integers && bias.scale())
        if (auto quantize = integers.getDefiningOp<tfl::QuantizeOp>())
          setScale(rewriter, quantize, bias.scale());
}

Outcome centre(tfl::QuantizeOp quantize, RewriterBase &rewriter) {
  quant::QuantizedType old = scaleOf(quantize);
  if (!isInt16(old) || !llvm::all_of(quantize->getUsers(), isCastOrRange))
    return NoMatch();
  // The model's own casts say where its values are cut off.
  bool isOurs =
      quantize->hasAttr(kVolatile) || scaleOf(quantize.getInput()) ||
      llvm::any_of(quantize->getUsers(), llvm::IsaPred<tfl::QuantizeOp>);
  Quantization numbers = *quantizationOf(old);
  int64_t zeroPoint = numbers.zeroPoints.front();
  if (!isOurs || zeroPoint == 0)
    return NoMatch();
  double step =
      numbers.scales.front() * double(32768 + std::abs(zeroPoint)) / 32768;
  quant::QuantizedType scale =
      scaleType(old.getContext(), {.bits = 16}, {step}, {0});
  setScale(rewriter, quantize, scale);
  for (Operation *cast : quantize->getUsers())
    updateBiases(rewriter, cast->getResult(0));
  return applied(quantize, gaveText(quantize, scale),
                 "TFLite's int16 kernels need a zero point of 0, and it had " +
                     Twine(zeroPoint) + ".");
}

/// No quantized type is 64 bits wide, so the constant keeps its own scales.
Outcome widen(Operation *op, RewriterBase &rewriter) {
  std::optional<Layer> layer = Layer::of(op);
  if (!layer || !isInt16(scaleOf(layer->input->get())))
    return NoMatch();
  auto cast = layer->bias->get().getDefiningOp<tfl::QuantizeOp>();
  std::optional<Tensor> data =
      cast && scaleOf(cast) && isFloatTensor(cast.getInput())
          ? readConstant(cast.getInput())
          : std::nullopt;
  if (!data)
    return NoMatch();
  Quantization numbers = *quantizationOf(scaleOf(cast));
  Tensor integers;
  try {
    integers = irscope::cast(quantize(*data, DType::I32, numbers), DType::I64);
  } catch (const Error &error) {
    return refuse(op, error.what());
  }
  DenseElementsAttr stored = attrOf(op->getContext(), integers);
  Value bias = tfl::QConstOp::create(rewriter, cast.getInput().getLoc(),
                                     TypeAttr::get(stored.getType()), stored);
  SmallVector<float> steps(numbers.scales.begin(), numbers.scales.end());
  keepFacts(
      bias,
      {rewriter.getNamedAttr(kept::kZeroPoints,
                             rewriter.getDenseI64ArrayAttr(numbers.zeroPoints)),
       rewriter.getNamedAttr(kept::kScales,
                             rewriter.getDenseF32ArrayAttr(steps))});
  rewriter.modifyOpInPlace(op, [&] { layer->bias->set(bias); });
  return applied(op, "Rounded " + mention(op) + "'s bias to int64.",
                 "The layer then sums in 64 bits, which products of int16 "
                 "and int8 need.");
}

} // namespace

Rewrite centreWideScales() {
  return Rewrite{"centre-int16-scale", "Move an int16 tensor's zero point to 0"}
      .on<tfl::QuantizeOp>(centre);
}

Rewrite widenBiases() {
  return Rewrite{"widen-bias", "Store an int16 layer's bias in int64"}.onAnyOp(
      widen);
}

} // namespace irscope
