#include "passes/quant/Kernels.h"

#include "model/dialect/tfl/TflOps.h"
#include "passes/fold/ConstantValues.h"
#include "passes/fusion/Edits.h"
#include "passes/quant/Casts.h"
#include "passes/quant/Recipes.h"
#include "passes/quant/Scales.h"

#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;

namespace irscope {

bool sharesScale(Operation *op) {
  using namespace tfl;
  return isa<ReshapeOp, SqueezeOp, ExpandDimsOp, TransposeOp, ReverseV2Op,
             BroadcastToOp, TileOp, FillOp, DepthToSpaceOp, SpaceToDepthOp,
             BatchToSpaceNdOp, SpaceToBatchNdOp>(op) ||
         isa<ConcatenationOp, PackOp, UnpackOp, SplitOp, SplitVOp, SliceOp,
             StridedSliceOp, GatherOp, GatherNdOp, DynamicUpdateSliceOp, PadOp,
             PadV2Op, MirrorPadOp>(op) ||
         isa<MaximumOp, MinimumOp, ReduceMaxOp, ReduceMinOp, SelectOp,
             SelectV2Op, TopKV2Op, MaxPool2DOp, AveragePool2DOp,
             ResizeBilinearOp, ResizeNearestNeighborOp>(op);
}

quant::QuantizedType movedChannelScales(Operation *op) {
  if (!isa<tfl::TransposeOp, tfl::ReshapeOp>(op))
    return {};
  auto scale = dyn_cast_or_null<quant::UniformQuantizedPerAxisType>(
      scaleRead(op->getOperand(0)));
  ArrayRef<int64_t> from = shapeOf(op->getOperand(0));
  ArrayRef<int64_t> to = shapeOf(op->getResult(0));
  if (!scale || size_t(scale.getQuantizedDimension()) >= from.size())
    return {};
  Quantization numbers = *quantizationOf(scale);
  int64_t old = numbers.axis;
  std::vector<int64_t> order = readIntegers(op->getOperand(1));
  auto holdsChannels = [&](size_t axis) {
    if (isa<tfl::TransposeOp>(op))
      return axis < order.size() &&
             (order[axis] == old || order[axis] + int64_t(to.size()) == old);
    // A Reshape keeps them if as many elements lie after them as before.
    ArrayRef<int64_t> after = to.drop_front(axis),
                      before = from.drop_front(old);
    return ShapedType::isStaticShape(after) &&
           ShapedType::isStaticShape(before) && after[0] == before[0] &&
           ShapedType::getNumElements(after) ==
               ShapedType::getNumElements(before);
  };
  for (numbers.axis = 0; size_t(numbers.axis) < to.size(); ++numbers.axis)
    if (holdsChannels(numbers.axis))
      return scaleLike(scale, numbers);
  return {};
}

bool hasFixedScale(Operation *op) {
  using namespace tfl;
  return isa<SoftmaxOp, LogSoftmaxOp, LogisticOp, TanhOp, L2NormalizationOp>(
      op);
}

bool isMarkedToWriteFloats(Operation *op) {
  auto isSet = [op](StringRef name) {
    auto flag = op->getAttrOfType<BoolAttr>(name);
    return flag && flag.getValue();
  };
  auto types = op->getAttrOfType<ArrayAttr>("_output_types");
  return types && isSet("_output_quantized") &&
         isSet("_support_output_type_float_in_quantized_op") &&
         llvm::equal(types, op->getResultTypes(),
                     [](Attribute said, Type type) {
                       return said == TypeAttr::get(getElementTypeOrSelf(type));
                     });
}

bool hasScalesAround(Operation *op) {
  return llvm::all_of(floatOperands(op),
                      [](OpOperand *use) { return scaleRead(use->get()); }) &&
         llvm::all_of(floatResults(op), [](Value result) {
           return result.use_empty() || scaleWritten(result);
         });
}

bool isMarkedQuantizable(Operation *op) {
  auto trait = op->getAttrOfType<StringAttr>("_tfl_quant_trait");
  return (trait && trait == "fully_quantizable") || isMarkedToWriteFloats(op);
}

bool hasIntegerKernel(Operation *op) {
  using namespace tfl;
  return sharesScale(op) || hasFixedScale(op) || hasRecipe(op) ||
         isMarkedQuantizable(op) ||
         isa<Conv2DOp, DepthwiseConv2DOp, TransposeConvOp, FullyConnectedOp,
             BatchMatMulOp>(op) ||
         isa<AddOp, SubOp, MulOp, SquaredDifferenceOp, AbsOp, ExpOp, LogOp,
             RsqrtOp, MeanOp, SumOp, ReduceProdOp>(op) ||
         isa<ReluOp, Relu6Op, Relu1Op, Relu0To1Op, LeakyReluOp, PReluOp, GeluOp,
             HardSwishOp>(op) ||
         isa<EqualOp, NotEqualOp, GreaterOp, GreaterEqualOp, LessOp,
             LessEqualOp, ArgMaxOp, ArgMinOp, ShapeOp, RankOp>(op);
}

bool hasIntegerKernel(Operation *op, quant::QuantizedType scale) {
  if (!hasIntegerKernel(op))
    return false;
  if (isMarkedQuantizable(op))
    return true;
  if (hasRecipe(op))
    return storageText(scale) == "int8";
  // Where TFLite 2.19's kernels differ from the converter's lists of types.
  if (storageText(scale) == "int16" &&
      isa<tfl::ConcatenationOp, tfl::L2NormalizationOp, tfl::SumOp,
          tfl::EqualOp, tfl::NotEqualOp>(op))
    return isa<tfl::ConcatenationOp>(op);
  if (!scale.isSigned() && isa<tfl::ReduceProdOp>(op))
    return false;
  StringRef types =
      llvm::cast<tfl::RuntimeTypesOpInterface>(op).getRuntimeTypes();
  return types.starts_with("any") ||
         types.contains((scale.isSigned() ? "QI" : "QUI") +
                        std::to_string(scale.getStorageTypeIntegralWidth()));
}

quant::QuantizedType fixedScale(Operation *op, unsigned bits, bool isSigned) {
  double levels = std::ldexp(1, int(bits));
  auto half = int64_t(levels / 2);
  double scale = 2 / levels; // From -1 to 1.
  int64_t zeroPoint = 0;
  if (isa<tfl::LogSoftmaxOp>(op)) {
    scale = 16.0 / 256;
    zeroPoint = 127;
  } else if (isa<tfl::LogisticOp, tfl::SoftmaxOp>(op) && bits == 8) {
    scale = 1 / levels;
    zeroPoint = -half;
  }
  return scaleType(op->getContext(), {.bits = bits, .isSigned = isSigned},
                   {scale}, {zeroPoint + (isSigned ? 0 : half)});
}

} // namespace irscope
