#include "model/kernels/LayerMath.h"

#include "model/kernels/Checks.h"
#include "model/kernels/Parallel.h"
#include "model/kernels/Rescaling.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Range.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"

namespace irscope::kernels {
namespace {

/// Writes floats as steps from the zero point of an 8-bit grid that spans them,
/// and returns its scale.
float quantizeBlock(std::span<const float> values, bool asymmetric,
                    int16_t *steps) {
  ValueRange range = rangeOf(values);
  require(range.finite, "it cannot quantize a NaN or an infinity");
  float low = std::min(range.min, 0.f), high = std::max(range.max, 0.f);
  float scale = 1, inverse = 0;
  Clamp bounds{-127, 127};
  if (low < high && asymmetric) {
    double exact = (high - low) / 255.0;
    auto below = float(Clamp{0, 255}(std::round(-128 - low / exact) + 128));
    bounds = {-below, 255 - below};
    scale = float(exact);
    inverse = float(1.0 / scale);
  } else if (low < high) {
    scale = std::max(-low, high) / 127;
    inverse = 127 / std::max(-low, high);
  }
  inverse = std::min(inverse, std::numeric_limits<float>::max());
  for (float value : values) {
    float scaled = bounds(value * inverse);
    *steps++ = int16_t(scaled + std::copysign(0.5f, scaled));
  }
  return scale;
}

struct Quantized {
  Tensor steps;
  /// Of the input's rank, with sizes of 1 along a block.
  Tensor scales;
};

Quantized quantizeBlocks(const Tensor &input, int blockRank, bool asymmetric) {
  Shape outer = input.shape();
  std::fill(outer.end() - blockRank, outer.end(), 1);
  Quantized all{allocateFactors(input.shape()),
                Tensor::allocate(DType::F32, outer)};
  int64_t size = countOf(input.shape(), input.rank() - blockRank, input.rank());
  int64_t first = 0;
  for (float &scale : all.scales.mutableValues<float>()) {
    scale =
        quantizeBlock(input.values<float>().subspan(first, size), asymmetric,
                      all.steps.mutableValues<int16_t>().data() + first);
    first += size;
  }
  return all;
}

bool isEightBits(DType dtype) {
  return byteWidth(dtype) == 1 && isInteger(dtype);
}

} // namespace

Tensor symmetricWeights(const Tensor &weights) {
  requireEightBits(weights);
  require(weights.quantization(), "its weights have no scale");
  checkQuantization(*weights.quantization(), weights.shape());
  auto grid = std::make_shared<Quantization>(*weights.quantization());
  std::ranges::fill(grid->zeroPoints, 0);
  return Tensor::view(DType::I8, weights.shape(), weights.bytes().data(),
                      std::make_shared<Tensor>(weights))
      .withQuantization(grid);
}

LayerMath::Kind LayerMath::kindOf(const Layer &layer) {
  DType input = layer.input.dtype, weights = layer.weights.dtype(),
        result = layer.result.dtype;
  if (isFloat(input) && input != DType::F64 && result == input &&
      isFloat(weights))
    return Kind::Float;
  if (input == DType::F32 && result == input && isEightBits(weights)) {
    const Quantization *grid = layer.weights.quantization();
    return grid && grid->blockSize ? Kind::Blockwise : Kind::Hybrid;
  }
  if (isEightBits(input) && weights == input && result == input)
    return Kind::EightBits;
  bool fits = input == DType::I16
                  ? weights == DType::I8 || weights == DType::I16
                  : isEightBits(input) && weights == input;
  require(fits && (result == DType::I16 || result == DType::I32),
          "it has no kernel from ", input, " to ", result, " with ", weights,
          " weights");
  return Kind::Wide;
}

Epilogue LayerMath::epilogueFor(Kind kind, const Layer &layer, int channelAxis,
                                ScaleProduct precision) {
  int64_t channels = layer.weights.shape()[channelAxis];
  if (kind == Kind::EightBits)
    return {layer, channelAxis, precision};
  if (kind == Kind::Hybrid || kind == Kind::Wide)
    return {DType::I32, channels};
  bool isHalf = layer.bias && isFloat(layer.bias.dtype());
  return {DType::F32, channels,
          isHalf ? cast(layer.bias, DType::F32) : layer.bias, layer.activation};
}

LayerMath::LayerMath(const Layer &layer, int channelAxis,
                     ScaleProduct precision)
    : m_layer(layer), m_kind(kindOf(layer)),
      m_epilogue(epilogueFor(m_kind, layer, channelAxis, precision)) {
  m_layer.weights = {};
  int64_t channels = layer.weights.shape()[channelAxis];
  if (m_kind == Kind::Hybrid) {
    m_scales = channelScales(layer.weights, channelAxis);
    m_bias = paddedBias(layer.bias, DType::F32, channels);
  }
  if (m_kind != Kind::Wide)
    return;

  bool isNarrow = sumsIn32Bits(layer);
  m_layer.narrowSums = isNarrow;
  m_bias =
      cast(paddedBias(layer.bias, isNarrow ? DType::I32 : DType::I64, channels),
           DType::I64);
  if (layer.result.dtype != DType::I32)
    m_multipliers = channelMultipliers(layer, channelAxis, precision);
  if (layer.input.dtype != DType::I16 || channels == 0)
    return;
  // The channels of a batch of matrices lie along the last axis but one.
  int64_t depth = channelAxis == layer.weights.rank() - 2
                      ? layer.weights.shape().back()
                      : layer.weights.size() / channels;
  int weightBits = layer.weights.dtype() == DType::I8 ? 8 : 16;
  m_digitBits = 31 - weightBits - int(std::bit_width(uint64_t(depth)));
  require(m_digitBits > 0, "it cannot sum ", depth, " products of 16 bits");
}

Tensor LayerMath::weightFactors(const Tensor &weights) const {
  switch (m_kind) {
  case Kind::Float:
    return cast(weights, DType::F32);
  case Kind::Blockwise:
    return realValues(weights);
  case Kind::Hybrid:
    return cast(symmetricWeights(weights), DType::I16);
  default:
    if (weights.dtype() != DType::I16)
      return factorsOf(weights);
    require(Affine(weights).zeroPoint == 0,
            "its weights' zero point must be 0");
    return weights.withQuantization(nullptr);
  }
}

Tensor LayerMath::operator()(const Tensor &input, int blockRank,
                             const Multiply &multiply) const {
  require(input.dtype() == m_layer.input.dtype, "its input cannot be ", input);
  switch (m_kind) {
  case Kind::Float:
    return input.dtype() == DType::F32
               ? multiply(input)
               : cast(multiply(cast(input, DType::F32)), input.dtype());
  case Kind::EightBits:
    return multiply(factorsOf(input));
  case Kind::Hybrid:
    return hybrid(input, blockRank, multiply);
  case Kind::Wide:
    return wide(input, multiply);
  case Kind::Blockwise:
    break;
  }
  auto [steps, scales] = quantizeBlocks(input, blockRank, /*asymmetric=*/true);
  Tensor rounded = cast(steps, DType::F32);
  int64_t index = 0;
  for (float &value : rounded.mutableValues<float>())
    value *= scales.values<float>()[index++ / (input.size() / scales.size())];
  return multiply(rounded);
}

Tensor LayerMath::hybrid(const Tensor &input, int blockRank,
                         const Multiply &multiply) const {
  auto [steps, blockScales] =
      quantizeBlocks(input, blockRank, m_layer.asymmetricInputs);
  Tensor sums = multiply(steps);
  Shape rows = sums.shape();
  int64_t channels = std::exchange(rows.back(), 1);
  Tensor scales = broadcastTo(blockScales, rows);
  Tensor result = Tensor::allocate(DType::F32, sums.shape());
  parallelRanges(
      scales.size(), double(channels), [&](int64_t begin, int64_t end) {
        const float *bias = m_bias.values<float>().data();
        const int32_t *from = sums.values<int32_t>().data() + begin * channels;
        float *to = result.mutableValues<float>().data() + begin * channels;
        Clamp activation = m_layer.activation;
        for (float scale : scales.values<float>().subspan(begin, end - begin))
          for (int64_t channel = 0; channel < channels; ++channel)
            *to++ = activation(float(*from++) * (m_scales[channel] * scale) +
                               bias[channel]);
      });
  return result;
}

/// A 16-bit input is multiplied a few bits at a time, lowest first.
Tensor LayerMath::wideSums(const Tensor &input,
                           const Multiply &multiply) const {
  if (input.dtype() != DType::I16)
    return cast(multiply(factorsOf(input)), DType::I64);
  int32_t zeroPoint = input.quantization() ? Affine(input).zeroPoint : 0;
  int bits = zeroPoint ? 17 : 16;
  int digitBits = std::min(m_digitBits, zeroPoint ? 15 : 16);
  Tensor sums;
  for (int shift = 0; shift < bits; shift += digitBits) {
    // The last digit keeps the sign.
    int32_t mask = shift + digitBits < bits ? (1 << digitBits) - 1 : -1;
    Tensor digits = allocateFactors(input.shape());
    std::ranges::transform(
        input.values<int16_t>(), digits.mutableValues<int16_t>().begin(),
        [=](int32_t value) {
          return int16_t((value - zeroPoint) >> shift & mask);
        });
    Tensor part = multiply(digits);
    if (!sums)
      sums = Tensor::zeros(DType::I64, part.shape());
    const int32_t *next = part.values<int32_t>().data();
    for (int64_t &sum : sums.mutableValues<int64_t>())
      sum += int64_t(*next++) << shift;
  }
  return sums;
}

Tensor LayerMath::wide(const Tensor &input, const Multiply &multiply) const {
  Tensor sums = wideSums(input, multiply);
  std::optional<Affine> to;
  if (m_layer.result.dtype != DType::I32)
    to.emplace(m_layer.result, m_layer.activation);
  const int64_t *bias = m_bias.values<int64_t>().data();
  int64_t channel = 0, channels = sums.shape().back();
  for (int64_t &sum : sums.mutableValues<int64_t>()) {
    sum = int64_t(uint64_t(sum) + bias[channel]);
    if (to)
      sum = to->stored(m_layer.narrowSums
                           ? m_multipliers[channel](int32_t(sum))
                           : m_multipliers[channel].timesWide(sum));
    channel = channel + 1 == channels ? 0 : channel + 1;
  }
  return cast(sums, m_layer.result.dtype);
}

} // namespace irscope::kernels
