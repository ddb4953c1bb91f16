#include "model/kernels/Volume.h"

#include "model/kernels/Binary.h"
#include "model/kernels/Checks.h"
#include "model/kernels/Convolution.h"
#include "model/kernels/Rearrange.h"
#include "model/kernels/Scatter.h"
#include "model/kernels/Slice.h"
#include "model/tensor/Strided.h"

namespace irscope::kernels {
namespace {

std::vector<Tensor> planesOf(const Tensor &tensor, int axis, const char *role,
                             bool sumsIntegers = false) {
  requireRank(tensor, 5, role);
  // Of integers, only TensorFlow's plain sums are there.
  require(tensor.size() > 0 && (tensor.dtype() == DType::F32 || sumsIntegers),
          "it has no kernel for the ", tensor, " ", role);
  return unpack(tensor, axis, tensor.shape()[axis]);
}

Tensor finish(const std::vector<Tensor> &planes, const Layer &layer) {
  Tensor sums = pack(planes, 1, {});
  Shape channels{sums.shape().back()};
  if (layer.bias)
    requireShape(layer.bias, channels, "bias");
  return binary(Binary::Add, sums,
                layer.bias ? layer.bias : Tensor::zeros(sums.dtype(), channels),
                {sums.dtype()}, layer.activation);
}

} // namespace

Tensor convolveVolume(const Tensor &input, const Layer &layer,
                      const VolumeWindow &window) {
  bool sumsIntegers = layer.result.dtype == DType::I32;
  Element sum{sumsIntegers ? DType::I32 : DType::F32};
  std::vector<Tensor> planes = planesOf(input, 1, "input", sumsIntegers);
  std::vector<Tensor> taps = planesOf(layer.weights, 0, "filter", sumsIntegers);
  const Shape &shape = input.shape(), &filter = layer.weights.shape();
  require(filter[3] == shape[4], "its ", input, " input does not fit its ",
          filter, " filter");
  Sweep sweep = window.depth.sweep(0, shape[1], filter[0]);
  std::vector<Tensor> sums(
      sweep.output,
      Tensor::zeros(
          sum.dtype,
          {shape[0], window.plane.sweep(0, shape[2], filter[1]).output,
           window.plane.sweep(1, shape[3], filter[2]).output, filter[4]}));
  for (int64_t tap = 0; tap < sweep.taps; ++tap) {
    Convolution kernel(
        {transpose(taps[tap], {3, 0, 1, 2}).withQuantizationOf(layer.weights),
         {},
         layer.input,
         sum},
        shape[4]);
    for (int64_t at = 0; at < sweep.output; ++at)
      if (int64_t from = sweep.position(at, tap); sweep.holds(from))
        sums[at] = binary(Binary::Add, sums[at],
                          kernel(planes[from], window.plane), sum);
  }
  return finish(sums, layer);
}

Tensor convolveVolumeTransposed(const Tensor &input, const Layer &layer,
                                const VolumeWindow &window,
                                const Shape &resultShape) {
  std::vector<Tensor> planes = planesOf(input, 1, "input");
  std::vector<Tensor> taps = planesOf(layer.weights, 0, "filter");
  requireMemory(double(elementCount(resultShape)) * sizeof(float),
                "its result");
  require(elementCount(resultShape) > 0, "its result is empty");
  Shape planeShape = resultShape;
  planeShape.erase(planeShape.begin() + 1);
  Sweep sweep = window.depth.sweep(0, resultShape[1], int64_t(taps.size()));
  std::vector<Tensor> sums(resultShape[1],
                           Tensor::zeros(DType::F32, planeShape));
  // The planes' kernel has no dilation, so their filter is spread out.
  Window dense = window.plane;
  auto [down, across] = std::exchange(dense.dilations, {1, 1});
  for (int64_t tap = 0; tap < sweep.taps; ++tap) {
    TransposedConvolution kernel(
        {dilate(transpose(taps[tap], {2, 0, 1, 3}), {1, down, across, 1},
                Tensor::zeros(DType::F32, {}))},
        dense);
    for (int64_t at = 0; at < int64_t(planes.size()); ++at)
      if (int64_t to = sweep.position(at, tap); sweep.holds(to))
        sums[to] =
            binary(Binary::Add, sums[to], kernel(planes[at], planeShape));
  }
  return finish(sums, layer);
}

} // namespace irscope::kernels
