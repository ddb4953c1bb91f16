#include "model/kernels/Epilogue.h"

#include "model/kernels/Checks.h"
#include "model/kernels/FixedPoint.h"
#include "model/kernels/Parallel.h"
#include "model/kernels/Rescaling.h"
#include "model/kernels/Simd.h"
#include "model/tensor/Convert.h"

namespace irscope::kernels {

Tensor paddedBias(const Tensor &bias, DType dtype, int64_t channels) {
  Tensor padded = Tensor::zeros(dtype, {channels + simd::kPanelWidth});
  require(!bias || (bias.dtype() == dtype && bias.size() == channels),
          "its bias must be ", channels, " ", dtype, ", but is ", bias);
  std::ranges::copy(bias.bytes(), padded.mutableValues<std::byte>().begin());
  return padded;
}

std::vector<float> channelScales(const Tensor &weights, int channelAxis) {
  const Quantization *grid = weights.quantization();
  require(grid, "its weights have no scale");
  checkQuantization(*grid, weights.shape());
  require(grid->scales.size() == 1 ||
              (grid->axis == channelAxis && !grid->blockSize),
          "its weights must have one scale, or one for each output channel");
  std::vector<float> scales(grid->scales.begin(), grid->scales.end());
  scales.resize(weights.shape()[channelAxis], float(grid->scales[0]));
  return scales;
}

std::vector<Multiplier> channelMultipliers(const Layer &layer, int channelAxis,
                                           ScaleProduct precision) {
  std::vector<Multiplier> multipliers;
  for (double real : realMultipliers(layer, channelAxis, precision))
    multipliers.push_back(Multiplier::of(real));
  return multipliers;
}

Epilogue::Epilogue(DType dtype, int64_t channels, const Tensor &bias,
                   Clamp activation)
    : dtype(dtype), bias(paddedBias(bias, dtype, channels)), clamp(activation) {
}

Epilogue::Epilogue(const Layer &layer, int channelAxis, ScaleProduct precision)
    : Epilogue(DType::I32, layer.weights.shape()[channelAxis], layer.bias) {
  dtype = layer.result.dtype;
  Affine result(layer.result, layer.activation);
  clamp = {float(result.low), float(result.high)};
  zeroPoint = result.zeroPoint;
  for (Multiplier multiplier :
       channelMultipliers(layer, channelAxis, precision)) {
    factors.push_back(int32_t(int64_t(1) << multiplier.leftShift()));
    fractions.push_back(multiplier.fraction);
    rightShifts.push_back(multiplier.rightShift());
  }
  for (auto *array : {&factors, &fractions, &rightShifts})
    array->resize(bias.size());
}

Tensor allocateFactors(const Shape &shape) {
  auto padded = std::make_shared<Tensor>(
      Tensor::allocate(DType::I16, {elementCount(shape) + 1}));
  padded->mutableValues<int16_t>().back() = 0;
  return Tensor::view(DType::I16, shape, padded->bytes().data(), padded);
}

Tensor factorsOf(const Tensor &tensor) {
  requireEightBits(tensor);
  const Quantization *quantization = tensor.quantization();
  int32_t zeroPoint = !quantization || quantization->scales.size() > 1
                          ? 0
                          : Affine(tensor).zeroPoint;
  Tensor wide = allocateFactors(tensor.shape());
  parallelRanges(tensor.size(), 0.25, [&](int64_t begin, int64_t end) {
    simd::widen(tensor.values<uint8_t>().subspan(begin, end - begin),
                tensor.dtype() == DType::I8, zeroPoint,
                wide.mutableValues<int16_t>().data() + begin);
  });
  return wide;
}

} // namespace irscope::kernels
