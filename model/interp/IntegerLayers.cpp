#include "model/interp/Bindings.h"
#include "model/kernels/Checks.h"
#include "model/tensor/Convert.h"

#include "mlir/IR/TypeUtilities.h"

/// TensorFlow's layers of int32 values, which its quantizer makes of 8-bit
/// ones.
namespace irscope::interp {
namespace {

using namespace kernels;

template <class Narrow> bool fits(const Tensor &values) {
  return std::ranges::all_of(values.values<int32_t>(), [](int32_t value) {
    return std::in_range<Narrow>(value);
  });
}

/// The inner loops sum in 32 bits, but multiply only narrower factors.
Tensor narrowed(const Tensor &values, bool eightBitsWillDo) {
  require(values.dtype() == DType::I32, "it cannot multiply i32 by ", values);
  if (eightBitsWillDo && fits<int8_t>(values))
    return cast(values, DType::I8);
  require(fits<int16_t>(values),
          "it has no kernel for factors of more than 16 bits");
  return cast(values, DType::I16)
      .withQuantization(std::make_shared<Quantization>(
          Quantization{.scales = {1},
                       .zeroPoints = {0},
                       .storageMin = INT16_MIN,
                       .storageMax = INT16_MAX}));
}

Results integerLayer(const Call &call) {
  Tensor input = narrowed(call[0], false), weights = narrowed(call[1], true);
  Site site(call.op());
  return kernelNamed(call.op()->getName().getStringRef())
      .kernel(Call(site, {&input, &weights}));
}

} // namespace

Kernel integerLayerKernel(mlir::Operation *op) {
  bool isLayer =
      llvm::is_contained({"tf.BatchMatMulV2", "tf.Conv2D", "tf.Conv3D",
                          "tf.DepthwiseConv2dNative", "tf.Einsum", "tf.MatMul"},
                         op->getName().getStringRef());
  return isLayer && op->getNumOperands() == 2 &&
                 mlir::getElementTypeOrSelf(op->getOperand(0)).isInteger(32)
             ? integerLayer
             : nullptr;
}

} // namespace irscope::interp
