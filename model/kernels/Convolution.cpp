#include "model/kernels/Convolution.h"

#include "model/kernels/Checks.h"
#include "model/kernels/Parallel.h"
#include "model/kernels/Patches.h"
#include "model/kernels/Placement.h"
#include "model/kernels/Rearrange.h"
#include "model/kernels/Rescaling.h"
#include "model/kernels/Simd.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Strided.h"

namespace irscope::kernels {
namespace {

const Shape &filterShape(const Layer &layer) {
  requireRank(layer.weights, 4, "filter");
  require(layer.weights.size() > 0, "its filter is empty");
  return layer.weights.shape();
}

/// TFLite quantizes a float image without a zero point only for a plain
/// convolution whose channels all have one scale.
LayerMath mathOf(Layer layer, int channelAxis, bool isPlain = false) {
  const Quantization *grid = layer.weights.quantization();
  layer.asymmetricInputs =
      !isPlain ||
      (grid && std::ranges::adjacent_find(grid->scales, std::not_equal_to()) !=
                   grid->scales.end());
  return {layer, channelAxis, convolutionProduct(layer)};
}

/// Each image of a batch is quantized on its own.
constexpr int kImageRank = 3;

void requireImage(const Tensor &image, bool fits, const Shape &filter) {
  require(fits, "its ", image, " input does not fit its ", filter, " filter");
}

int64_t groupCount(const Shape &filter, int64_t inputChannels) {
  int64_t groups = inputChannels / filter[3];
  require(groups > 0 && inputChannels % filter[3] == 0 &&
              filter[0] % groups == 0,
          "its input's ", inputChannels, " channels do not fit its ", filter,
          " filter");
  return groups;
}

bool isIdentity(const Sweep &sweep) {
  return sweep.taps == 1 && sweep.stride == 1 && sweep.before == 0 &&
         sweep.output == sweep.input;
}

Tensor convolve(const Tensor &factors, Sweep down, Sweep across,
                const PackedMatrices &matrices, int64_t groups,
                int64_t channels, const Epilogue &epilogue) {
  Tensor result =
      allocateForCores(epilogue.dtype, {factors.shape()[0], down.output,
                                        across.output, channels});
  Patches patches(factors, down, across);
  int64_t groupBytes = patches.pixelBytes() / groups;
  std::vector<PackedMatrices::Job> jobs(groups);
  for (int64_t group = 0; group < groups; ++group) {
    PackedMatrices::Job &job = jobs[group];
    job.matrix = group;
    job.firstChannel = group * (channels / groups);
    job.results = result.mutableValues<std::byte>().data() +
                  job.firstChannel * byteWidth(epilogue.dtype);
    if (groups == 1 && isIdentity(down) && isIdentity(across))
      job.rows = factors.bytes().data();
    else
      job.gather = [&, group](int64_t first, int64_t count, std::byte *to) {
        patches.gather(first, count, group * groupBytes, groupBytes, to);
      };
  }
  matrices.multiply(jobs, result.size() / channels, channels, epilogue);
  return result;
}

/// Repeats each channel for each of its outputs.
Tensor withRepeatedChannels(const Tensor &image, int64_t outputs) {
  const Shape &shape = image.shape();
  if (shape[3] == outputs)
    return image;
  int64_t pixels = countOf(shape, 0, 3);
  return broadcastTo(image.reshaped({pixels, shape[3], 1}),
                     {pixels, shape[3], outputs / shape[3]})
      .reshaped({shape[0], shape[1], shape[2], outputs});
}

/// Pads the last axis with zeros up to a whole vector.
Tensor withEnoughChannels(const Tensor &image) {
  int64_t missing = simd::kMaxLanes - image.shape()[3];
  if (missing <= 0)
    return image;
  return pad(image, {0, 0, 0, 0, 0, 0, 0, missing}, {});
}

/// One axis of one phase of a transposed convolution.
struct Phase {
  Sweep sweep;
  /// Where its first result goes.
  int64_t start;

  /// `forward` sweeps the result.
  Phase(const Sweep &forward, int64_t input, int64_t firstTap) {
    int64_t skipped = divideUp(forward.before - firstTap, forward.stride);
    start = forward.position(skipped, firstTap);
    int64_t taps = divideUp(forward.taps - firstTap, forward.stride);
    sweep = {.input = input,
             .output = std::max<int64_t>(
                 divideUp(forward.input - start, forward.stride), 0),
             .taps = taps,
             .stride = 1,
             .dilation = 1,
             .before = taps - 1 - skipped};
  }
};

} // namespace

Convolution::Convolution(const Layer &layer, int64_t inputChannels)
    : m_shape(filterShape(layer)), m_groups(groupCount(m_shape, inputChannels)),
      m_math(mathOf(layer, 0, m_groups == 1)),
      m_matrices(m_math.weightFactors(layer.weights)
                     .reshaped({m_groups, m_shape[0] / m_groups,
                                countOf(m_shape, 1, 4)})) {}

Tensor Convolution::operator()(const Tensor &image,
                               const Window &window) const {
  const Shape &shape = image.shape();
  requireImage(image, image.rank() == 4 && shape[3] == m_groups * m_shape[3],
               m_shape);
  return m_math(image, kImageRank, [&](const Tensor &factors) {
    return convolve(factors, window.sweep(0, shape[1], m_shape[1]),
                    window.sweep(1, shape[2], m_shape[2]), m_matrices, m_groups,
                    m_shape[0], m_math.epilogue());
  });
}

DepthwiseConvolution::DepthwiseConvolution(const Layer &layer)
    : m_shape(filterShape(layer)), m_math(mathOf(layer, 3)),
      m_weights(withEnoughChannels(cast(m_math.weightFactors(layer.weights),
                                        m_math.epilogue().bias.dtype()))) {
  require(m_shape[0] == 1, "its filter's first size must be 1, but it is ",
          m_shape);
}

Tensor DepthwiseConvolution::operator()(const Tensor &image,
                                        const Window &window) const {
  const Shape &shape = image.shape();
  requireImage(image,
               image.rank() == 4 && shape[3] > 0 && m_shape[3] % shape[3] == 0,
               m_shape);
  return m_math(image, kImageRank, [&](const Tensor &factors) {
    return multiply(factors, window);
  });
}

Tensor DepthwiseConvolution::multiply(const Tensor &image,
                                      const Window &window) const {
  const Shape &shape = image.shape();
  int64_t outputs = m_shape[3];
  Tensor factors = withEnoughChannels(withRepeatedChannels(image, outputs));
  Sweep down = window.sweep(0, shape[1], m_shape[1]);
  Sweep across = window.sweep(1, shape[2], m_shape[2]);
  int64_t channels = factors.shape()[3];
  Shape resultShape{shape[0], down.output, across.output, channels};
  Tensor result = allocateForCores(m_math.epilogue().dtype, resultShape);
  int64_t imageBytes =
      countOf(factors.shape(), 1, 4) * byteWidth(factors.dtype());
  int64_t rowBytes = across.output * channels * byteWidth(result.dtype());
  double work = double(down.taps * across.taps) * double(rowBytes) / 32;
  constexpr int64_t kBand = 4;
  parallelRanges(
      result.size() ? shape[0] * down.output : 0, work,
      [&](int64_t begin, int64_t end) {
        while (begin < end) {
          int64_t index = begin / down.output, y = begin % down.output;
          int64_t rows = std::min({kBand, end - begin, down.output - y});
          simd::convolveDepthwise({factors.bytes().data() + index * imageBytes,
                                   down, across, y, y + rows, channels,
                                   m_weights.bytes().data(),
                                   result.mutableValues<std::byte>().data() +
                                       index * down.output * rowBytes},
                                  m_math.epilogue());
          begin += rows;
        }
      });
  if (channels == outputs)
    return result;
  resultShape[3] = outputs;
  return gatherStrided(result, resultShape, {rowMajorStrides(result.shape())});
}

TransposedConvolution::TransposedConvolution(const Layer &layer,
                                             const Window &window)
    : m_shape(filterShape(layer)), m_window(window), m_math(mathOf(layer, 0)) {
  require(window.dilations[0] == 1 && window.dilations[1] == 1,
          "it has no kernel with dilation");
  int64_t down = window.sweep(0, m_shape[1], m_shape[1]).stride;
  int64_t across = window.sweep(1, m_shape[2], m_shape[2]).stride;
  Tensor factors = m_math.weightFactors(layer.weights);
  Shape strides = rowMajorStrides(m_shape);
  for (int64_t y = 0; y < std::min(down, m_shape[1]); ++y)
    for (int64_t x = 0; x < std::min(across, m_shape[2]); ++x) {
      // Every stride-th tap, last first.
      Shape shape{m_shape[0], divideUp(m_shape[1] - y, down),
                  divideUp(m_shape[2] - x, across), m_shape[3]};
      Strided taps{{strides[0], -down * strides[1], -across * strides[2], 1},
                   (y + (shape[1] - 1) * down) * strides[1] +
                       (x + (shape[2] - 1) * across) * strides[2]};
      m_phases.emplace_back(gatherStrided(factors, shape, taps)
                                .reshaped({1, shape[0], countOf(shape, 1, 4)}));
    }
}

Tensor TransposedConvolution::operator()(const Tensor &image,
                                         const Shape &resultShape) const {
  const Shape &shape = image.shape();
  requireImage(image, image.rank() == 4 && shape[3] == m_shape[3], m_shape);
  require(resultShape.size() == 4 && resultShape[0] == shape[0] &&
              resultShape[3] == m_shape[0],
          "a ", resultShape, " result does not fit its ", shape,
          " input and its ", m_shape, " filter");
  return m_math(image, kImageRank, [&](const Tensor &factors) {
    return multiply(factors, resultShape);
  });
}

Tensor TransposedConvolution::multiply(const Tensor &factors,
                                       const Shape &resultShape) const {
  const Shape &shape = factors.shape();
  int64_t channels = m_shape[0];
  Tensor result = Tensor::allocate(m_math.epilogue().dtype, resultShape);
  Sweep down = m_window.sweep(0, resultShape[1], m_shape[1]);
  Sweep across = m_window.sweep(1, resultShape[2], m_shape[2]);
  Shape strides = rowMajorStrides(resultShape);

  if (down.taps < down.stride || across.taps < across.stride) {
    // No tap reaches some of the results, which are the bias alone.
    Sweep none{.output = 1, .stride = 1, .dilation = 1};
    PackedMatrices empty(Tensor::allocate(factors.dtype(), {1, channels, 0}));
    result = broadcastTo(
        convolve(factors, none, none, empty, 1, channels, m_math.epilogue()),
        resultShape);
  }
  auto matrices = m_phases.begin();
  for (int64_t y = 0; y < std::min(down.stride, down.taps); ++y)
    for (int64_t x = 0; x < std::min(across.stride, across.taps); ++x) {
      Phase rows(down, shape[1], y), columns(across, shape[2], x);
      Tensor part = convolve(factors, rows.sweep, columns.sweep, *matrices++, 1,
                             channels, m_math.epilogue());
      copyStrided(part.shape(), part, {rowMajorStrides(part.shape())}, result,
                  {{strides[0], down.stride * strides[1],
                    across.stride * strides[2], 1},
                   rows.start * strides[1] + columns.start * strides[2]});
    }
  return result;
}

} // namespace irscope::kernels
