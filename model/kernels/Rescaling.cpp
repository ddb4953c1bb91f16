#include "model/kernels/Rescaling.h"

#include "model/kernels/Checks.h"

namespace irscope::kernels {

ScaleProduct convolutionProduct(const Layer &layer) {
  return layer.input.dtype == DType::U8 ? ScaleProduct::Single
                                        : ScaleProduct::Double;
}

std::vector<double> realMultipliers(const Layer &layer, int channelAxis,
                                    ScaleProduct precision) {
  std::vector<float> scales = channelScales(layer.weights, channelAxis);
  const Quantization &grid = *layer.weights.quantization();
  bool isSingle = precision == ScaleProduct::Single && grid.scales.size() == 1;
  // TFLite's per-channel kernels never read the weights' zero points.
  for (int64_t zeroPoint : grid.zeroPoints)
    require(isSingle || zeroPoint == 0,
            "its weights' zero point must be 0, not ", zeroPoint);
  Affine input(layer.input), result(layer.result);
  std::vector<double> multipliers;
  for (float scale : scales)
    multipliers.push_back(
        (isSingle ? double(input.scale * scale) : double(input.scale) * scale) /
        result.scale);
  return multipliers;
}

bool sumsIn32Bits(const Layer &layer) {
  return layer.bias ? layer.bias.dtype() == DType::I32
                    : layer.input.dtype != DType::I16 || layer.narrowSums;
}

CommonScale::CommonScale(const Tensor &left, const Tensor &right)
    : scale(2 * std::max(Affine(left).scale, Affine(right).scale)),
      bits(left.dtype() == DType::I16 ? 15 : 20) {}

std::optional<std::array<int, 2>> alignmentShifts(const Tensor &left,
                                                  const Tensor &right,
                                                  const Element &result) {
  auto exponent = [](const Tensor &tensor) {
    return tensor.dtype() == DType::I16 && tensor.quantization()
               ? exponentOf(Affine(tensor).scale)
               : std::nullopt;
  };
  std::optional<int> first = exponent(left), second = exponent(right);
  if (!first || !second ||
      exponentOf(Affine(result).scale) != std::max(first, second))
    return std::nullopt;
  return std::array{std::max(*second - *first, 0),
                    std::max(*first - *second, 0)};
}

} // namespace irscope::kernels
