#include "model/interp/LayerOps.h"

#include "model/interp/Bindings.h"
#include "model/kernels/Binary.h"
#include "model/kernels/Checks.h"
#include "model/kernels/Convolution.h"
#include "model/kernels/Image.h"
#include "model/kernels/MatMul.h"
#include "model/kernels/Normalize.h"
#include "model/kernels/Rearrange.h"
#include "model/kernels/Unary.h"
#include "model/kernels/Volume.h"
#include "model/tensor/Convert.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"

namespace irscope::interp {
namespace {

using namespace kernels;
using Pair = std::array<int64_t, 2>;

/// A tf op's data_format. Kernels take NHWC, which is all that tfl has.
class Layout {
public:
  explicit Layout(const Call &call) {
    std::string format = call.text("data_format", "NHWC");
    m_channelsFirst = format == "NCHW" || format == "NCDHW";
    require(m_channelsFirst || format == "NHWC" || format == "NDHWC",
            "it has no kernel for the format ", format);
  }

  int64_t channelAxis() const { return m_channelsFirst ? 1 : -1; }

  /// Runs a kernel on an image of this layout.
  Tensor apply(const Tensor &image,
               llvm::function_ref<Tensor(const Tensor &)> kernel) const {
    requireRank(image, 4, "input");
    if (!m_channelsFirst)
      return kernel(image);
    return transpose(kernel(transpose(image, {0, 2, 3, 1})), {0, 3, 1, 2});
  }

  /// A value for each axis, in the order NHWC.
  Shape reordered(Shape values, const char *role) const {
    require(values.size() == 4, "its ", role,
            " must have a value for each of 4 axes");
    if (m_channelsFirst)
      std::rotate(values.begin() + 1, values.begin() + 2, values.end());
    return values;
  }

  /// The values for height and width, when batch and channels have `idle`.
  Pair spatial(const Shape &given, const char *role, int64_t idle = 1) const {
    Shape values = reordered(given, role);
    require(values[0] == idle && values[3] == idle, "it has no kernel with ",
            role, " across the batch or the channels");
    return {values[1], values[2]};
  }

private:
  bool m_channelsFirst;
};

} // namespace

Window windowOf(const Call &call) {
  Layout layout(call);
  Window window;
  if (Shape strides = call.integers("strides"); !strides.empty()) {
    window.strides = layout.spatial(strides, "strides");
    if (Shape dilations = call.integers("dilations"); !dilations.empty())
      window.dilations = layout.spatial(dilations, "dilations");
  } else {
    window.strides = {call.integer("stride_h"), call.integer("stride_w")};
    window.dilations = {call.integer("dilation_h_factor", 1),
                        call.integer("dilation_w_factor", 1)};
  }
  std::string padding = call.text("padding");
  if (padding == "SAME") {
    window.padding = Padding::Same;
  } else if (padding == "EXPLICIT") {
    Shape sides[2];
    for (auto [index, amount] :
         llvm::enumerate(call.integers("explicit_paddings")))
      sides[index % 2].push_back(amount);
    window.padding = Padding::Explicit;
    window.before = layout.spatial(sides[0], "padding", 0);
    window.after = layout.spatial(sides[1], "padding", 0);
  } else {
    require(padding == "VALID", "it has no padding '", padding, "'");
  }
  return window;
}

Layer layerOf(const Call &call, const Tensor &input, Tensor weights,
              Tensor bias) {
  return {std::move(weights),
          std::move(bias),
          kernels::elementOf(input),
          call.result(),
          call.activation(),
          call.flag("asymmetric_quantize_inputs"),
          call.text("quantized_bias_type") == "INT32"};
}

namespace {

/// Each of these gives an op's filter the axes that its kernel wants.
using Arrange = Tensor (*)(const Tensor &);
Tensor asGiven(const Tensor &filter) { return filter; }
Tensor outputsFirst(const Tensor &filter) {
  return transpose(filter, {3, 0, 1, 2});
}
Tensor inputsFirst(const Tensor &filter) {
  return transpose(filter, {2, 0, 1, 3});
}
Tensor multiplierMerged(const Tensor &filter) {
  const Shape &shape = filter.shape();
  return filter.reshaped({1, shape[0], shape[1], shape[2] * shape[3]});
}

Tensor filterOf(const Call &call, Arrange arrange) {
  requireRank(call[1], 4, "filter");
  return arrange(call[1]);
}

/// A kernel with its op's options, which are then read only once.
template <class Kernel> struct Sliding {
  Kernel kernel;
  Layout layout;
  Window window;

  Sliding(const Call &call, Kernel kernel)
      : kernel(std::move(kernel)), layout(call), window(windowOf(call)) {}
  Tensor operator()(const Tensor &input) const {
    return layout.apply(
        input, [&](const Tensor &image) { return kernel(image, window); });
  }
};

template <Arrange How> Results convolution(const Call &call) {
  auto sliding = call.prepared({1, 2}, [&] {
    requireRank(call[0], 4, "input");
    int axis = axisAmong(Layout(call).channelAxis(), 4);
    return Sliding(call, Convolution(layerOf(call, call[0], filterOf(call, How),
                                             call.optional(2)),
                                     call[0].shape()[axis]));
  });
  return (*sliding)(call[0]);
}

template <Arrange How> Results depthwise(const Call &call) {
  auto sliding = call.prepared({1, 2}, [&] {
    return Sliding(
        call, DepthwiseConvolution(layerOf(call, call[0], filterOf(call, How),
                                           call.optional(2))));
  });
  return (*sliding)(call[0]);
}

template <Arrange How> Results transposed(const Call &call) {
  auto kernel = call.prepared({1, 3}, [&] {
    return TransposedConvolution(
        layerOf(call, call[2], filterOf(call, How), call.optional(3)),
        windowOf(call));
  });
  Layout layout(call);
  Shape shape =
      layout.reordered(sizesOf(call[0], 4, "output shape"), "output shape");
  return layout.apply(
      call[2], [&](const Tensor &image) { return (*kernel)(image, shape); });
}

VolumeWindow volumeWindowOf(const Call &call) {
  if (Shape strides = call.integers("strides"); !strides.empty()) {
    Shape dilations = call.integers("dilations");
    dilations.resize(5, 1);
    require(strides.size() == 5 && Layout(call).channelAxis() == -1,
            "it has a kernel only for the format NDHWC");
    Padding padding =
        call.text("padding") == "SAME" ? Padding::Same : Padding::Valid;
    return {{padding, {strides[2], strides[3]}, {dilations[2], dilations[3]}},
            {padding, {strides[1], 1}, {dilations[1], 1}}};
  }
  Window plane = windowOf(call);
  return {plane,
          {plane.padding,
           {call.integer("stride_d"), 1},
           {call.integer("dilation_d_factor", 1), 1}}};
}

Results convolution3D(const Call &call) {
  return convolveVolume(call[0],
                        layerOf(call, call[0], call[1], call.optional(2)),
                        volumeWindowOf(call));
}

Results transposed3D(const Call &call) {
  return convolveVolumeTransposed(
      call[2], layerOf(call, call[2], call[1], call.optional(3)),
      volumeWindowOf(call), sizesOf(call[0], 5, "output shape"));
}

Results fullyConnected(const Call &call) {
  std::string format = call.text("weights_format", "DEFAULT");
  require(format == "DEFAULT", "it has no kernel for ", format, " weights");
  auto kernel = call.prepared({1, 2}, [&] {
    return MatMul(layerOf(call, call[0], call[1], call.optional(2)));
  });
  return kernel->fullyConnected(call[0], call.flag("keep_num_dims"));
}

Results matMul(const Call &call) {
  bool flipLeft = call.flag("adj_x") || call.flag("transpose_a");
  bool flipRight = call.flag("adj_y") || call.flag("transpose_b");
  auto kernel = call.prepared({1}, [&] {
    return MatMul(layerOf(
        call, call[0], flipRight ? call[1] : transposeMatrices(call[1]), {}));
  });
  return (*kernel)(flipLeft ? transposeMatrices(call[0]) : call[0]);
}

Results einsumOp(const Call &call) {
  require(!call.optional(2), "it has no kernel for more than two operands");
  return einsum(call.text("equation"), call[0], call[1]);
}

Results biasAdd(const Call &call) {
  return binary(Binary::Add, call[0],
                alongAxis(call[1], call[0], Layout(call).channelAxis()),
                call.result());
}

/// Keras's layer normalization uses the training mode in inference too.
Results fusedBatchNorm(const Call &call) {
  int64_t axis = Layout(call).channelAxis();
  bool training = call.flag("is_training", true);
  require(!training || call.real("exponential_avg_factor", 1) == 1,
          "it has no kernel that updates moving averages");
  Moments moments =
      training ? momentsOf(call[0], axis) : Moments{call[3], call[4]};
  Tensor normalized = batchNormalize(
      call[0], axis, {call[1], call[2], moments, call.real("epsilon", 1e-4f)});
  Tensor unbiased = moments.variance;
  if (training && call[0].size() > unbiased.size()) {
    float count = float(call[0].size()) / float(unbiased.size());
    unbiased =
        binary(Binary::Mul, unbiased, tensorFrom<float>({count / (count - 1)}));
  }
  std::vector<Tensor> results{normalized, moments.mean, unbiased, moments.mean,
                              moments.variance};
  // V3 has a sixth result, which only a gradient reads.
  results.resize(call.resultCount(), Tensor::zeros(DType::F32, {}));
  return results;
}

Results globalBatchNorm(const Call &call) {
  Tensor scale = call.flag("scale_after_normalization")
                     ? call[4]
                     : broadcastTo(tensorFrom<float>({1}), call[4].shape());
  return batchNormalize(
      call[0], -1,
      {scale, call[3], {call[1], call[2]}, call.real("variance_epsilon")});
}

template <Pool Kind> Results poolOp(const Call &call) {
  Layout layout(call);
  Shape sizes = call.integers("ksize");
  Pair size = sizes.empty() ? Pair{call.integer("filter_height"),
                                   call.integer("filter_width")}
                            : layout.spatial(sizes, "window");
  return layout.apply(call[0], [&](const Tensor &image) {
    return pool(Kind, image, size, windowOf(call), call.activation(),
                call.result());
  });
}

Results l2Pool(const Call &call) {
  require(call[0].dtype() == DType::F32, "it has no kernel for ", call[0],
          " values");
  Tensor squares =
      pool(Pool::Average, unary(Unary::Square, call[0], {}),
           {call.integer("filter_height"), call.integer("filter_width")},
           windowOf(call), {}, {});
  return relu(unary(Unary::Sqrt, squares, {}), call.activation(), {});
}

Results responseNorm(const Call &call) {
  return normalizeResponse(
      call[0],
      {call.integer("radius", call.integer("depth_radius", 5)),
       call.real("bias", 1), call.real("alpha", 1), call.real("beta", 0.5f)});
}

/// tf.ResizeBilinear turns any type into floats first.
template <auto Sample> Results resize(const Call &call) {
  Shape size = sizesOf(call[1], 2, "size");
  return Sample(cast(call[0], call.result().dtype),
                {{size[0], size[1]},
                 call.flag("align_corners"),
                 call.flag("half_pixel_centers")});
}

template <auto Move> Results depthBlocks(const Call &call) {
  return Layout(call).apply(call[0], [&](const Tensor &image) {
    return Move(image, call.integer("block_size"));
  });
}

constexpr Binding kBindings[] = {
    {"tfl.conv_2d", convolution<asGiven>},
    {"tf.Conv2D", convolution<outputsFirst>},
    {"tfl.depthwise_conv_2d", depthwise<asGiven>},
    {"tf.DepthwiseConv2dNative", depthwise<multiplierMerged>},
    {"tfl.transpose_conv", transposed<asGiven>},
    {"tf.Conv2DBackpropInput", transposed<inputsFirst>},
    {"tfl.conv_3d tf.Conv3D", convolution3D},
    {"tfl.conv_3d_transpose tf.Conv3DBackpropInputV2", transposed3D},
    {"tfl.fully_connected", fullyConnected},
    {"tfl.batch_matmul tf.BatchMatMul tf.BatchMatMulV2 tf.BatchMatMulV3 "
     "tf.MatMul",
     matMul},
    {"tf.Einsum", einsumOp},
    {"tf.BiasAdd", biasAdd},
    {"tf.FusedBatchNorm tf.FusedBatchNormV2 tf.FusedBatchNormV3",
     fusedBatchNorm},
    {"tf.BatchNormWithGlobalNormalization", globalBatchNorm},
    {"tfl.average_pool_2d tf.AvgPool", poolOp<Pool::Average>},
    {"tfl.max_pool_2d tf.MaxPool", poolOp<Pool::Max>},
    {"builtin.L2_POOL_2D", l2Pool},
    {"tfl.local_response_normalization tf.LRN", responseNorm},
    {"tfl.resize_bilinear tf.ResizeBilinear", resize<resizeBilinear>},
    {"tfl.resize_nearest_neighbor tf.ResizeNearestNeighbor",
     resize<resizeNearest>},
    {"tfl.space_to_depth tf.SpaceToDepth", depthBlocks<spaceToDepth>},
    {"tfl.depth_to_space tf.DepthToSpace", depthBlocks<depthToSpace>},
};

} // namespace

llvm::ArrayRef<Binding> layerBindings() { return kBindings; }

} // namespace irscope::interp
