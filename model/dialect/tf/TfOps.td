#ifndef IRSCOPE_TF_OPS
#define IRSCOPE_TF_OPS

include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "model/dialect/common/Interfaces.td"

def Tf_Dialect : Dialect {
  let name = "tf";
  let cppNamespace = "::irscope::tf";
  let summary = "TensorFlow's ops. Those not described here are carried along.";
  let dependentDialects = ["::irscope::tf::TfTypeDialect"];
  let hasConstantMaterializer = 1;
}

// Element types are left to the passes, which can say why they refuse one.
defvar T = AnyTensor;
defvar Tensors = Variadic<AnyTensor>;

class Flag<string value = "false"> : DefaultValuedOptionalAttr<BoolAttr, value>;
class Int<int value> : DefaultValuedOptionalAttr<I64Attr, !cast<string>(value)>;
class Real<string value> : DefaultValuedOptionalAttr<F32Attr, value>;
defvar Ints = OptionalAttr<I64ArrayAttr>;
defvar Layout = DefaultValuedOptionalAttr<StrAttr, "\"NHWC\"">;

// Attributes that follow from the operands' types, such as T and N, are not stored.
class TfOp<string mnemonic, dag args, dag outputs = (outs T:$output), list<Trait> traits = []>
    : DescribedOp<Tf_Dialect, mnemonic, args, outputs, !listconcat([Pure], traits)>;

def SameShape : NativeOpTrait<"SameShape"> { let cppNamespace = "::irscope::tf"; }
def Pointwise : NativeOpTrait<"Pointwise"> { let cppNamespace = "::irscope::tf"; }

class PointwiseOp<string mnemonic, dag args> : TfOp<mnemonic, args, (outs T:$output), [Pointwise]>;
class SameShapeOp<string mnemonic, dag args> : TfOp<mnemonic, args, (outs T:$output), [SameShape]>;

//===- Constants and identities -===//

def Tf_ConstOp : TfOp<"Const", (ins ElementsAttr:$value), (outs T:$output),
    [ConstantLike, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let hasFolder = 1;
  let hasVerifier = 1;
}

foreach name = ["Identity", "PlaceholderWithDefault", "Snapshot", "StopGradient"] in
  def Tf_#name#Op : SameShapeOp<name, (ins T:$input)>;
foreach name = ["CheckNumerics", "PreventGradient"] in
  def Tf_#name#Op : SameShapeOp<name, (ins T:$input, OptionalAttr<StrAttr>:$message)>;
def Tf_IdentityNOp : TfOp<"IdentityN", (ins Tensors:$input), (outs Tensors:$output)>;

//===- Calls and probes, which stay even when nothing reads them -===//

defvar Text = OptionalAttr<StrAttr>;

def Tf_PartitionedCallOp : DescribedOp<Tf_Dialect, "PartitionedCall",
    (ins Tensors:$args, AnyAttr:$f, Text:$config, Text:$config_proto, Text:$executor_type),
    (outs Tensors:$output)>;
def Tf_DumpTensorOp : DescribedOp<Tf_Dialect, "DumpTensor",
    (ins T:$input, Text:$log_dir_path, Text:$file_name, Flag<"true">:$enabled, Text:$func_name,
         Text:$node_name), (outs)>;

//===- Pointwise ops -===//

foreach name = ["Abs", "Ceil", "Cos", "Erf", "Erfc", "Exp", "Floor", "Log", "LogicalNot", "Neg",
                "Reciprocal", "Round", "Rsqrt", "Sigmoid", "Sign", "Sin", "Sqrt", "Square",
                "Tanh", "ZerosLike", "ComplexAbs", "Expm1", "Imag", "Log1p", "OnesLike",
                "Real"] in
  def Tf_#name#Op : PointwiseOp<name, (ins T:$x)>;
foreach name = ["Elu", "Relu", "Relu6", "Selu", "Softplus", "Softsign"] in
  def Tf_#name#Op : PointwiseOp<name, (ins T:$features)>;
foreach name = ["Add", "AddV2", "Div", "FloorDiv", "FloorMod", "Greater", "GreaterEqual", "Less",
                "LessEqual", "LogicalAnd", "LogicalOr", "Maximum", "Minimum", "Mul", "Pow",
                "RealDiv", "SquaredDifference", "Sub", "Atan2", "BitwiseXor", "DivNoNan",
                "RightShift", "SigmoidGrad"] in
  def Tf_#name#Op : PointwiseOp<name, (ins T:$x, T:$y)>;
foreach name = ["Equal", "NotEqual"] in
  def Tf_#name#Op : PointwiseOp<name, (ins T:$x, T:$y, Flag<"true">:$incompatible_shape_error)>;

def Tf_AddNOp : PointwiseOp<"AddN", (ins Tensors:$inputs)>;
def Tf_CastOp : PointwiseOp<"Cast", (ins T:$x, Flag<>:$Truncate)>;
def Tf_ClipByValueOp : PointwiseOp<"ClipByValue", (ins T:$x, T:$clip_value_min, T:$clip_value_max)>;
def Tf_LeakyReluOp : PointwiseOp<"LeakyRelu", (ins T:$features, Real<"0.2f">:$alpha)>;
def Tf_SelectV2Op : PointwiseOp<"SelectV2", (ins T:$condition, T:$then_value, T:$else_value)>;
def Tf_SelectOp : TfOp<"Select", (ins T:$condition, T:$then_value, T:$else_value)>;

//===- Layers -===//

defvar window = (ins I64ArrayAttr:$strides, StrAttr:$padding, Ints:$explicit_paddings,
                     Layout:$data_format);
defvar convolution = !con(window, (ins Ints:$dilations));
defvar cudnn = (ins Flag<"true">:$use_cudnn_on_gpu);

def Tf_Conv2DOp : TfOp<"Conv2D", !con((ins T:$input, T:$filter), convolution, cudnn)>;
def Tf_DepthwiseConv2dNativeOp
    : TfOp<"DepthwiseConv2dNative", !con((ins T:$input, T:$filter), convolution)>;
def Tf_Conv2DBackpropInputOp : TfOp<"Conv2DBackpropInput",
    !con((ins T:$input_sizes, T:$filter, T:$out_backprop), convolution, cudnn)>;
foreach name = ["AvgPool", "MaxPool"] in
  def Tf_#name#Op : TfOp<name, !con((ins T:$input, I64ArrayAttr:$ksize), window)>;

defvar volume = (ins I64ArrayAttr:$strides, StrAttr:$padding, OptionalAttr<StrAttr>:$data_format,
                     Ints:$dilations);
def Tf_Conv3DOp : TfOp<"Conv3D", !con((ins T:$input, T:$filter), volume)>;
def Tf_Conv3DBackpropInputV2Op : TfOp<"Conv3DBackpropInputV2",
    !con((ins T:$input_sizes, T:$filter, T:$out_backprop), volume)>;

def Tf_BiasAddOp : SameShapeOp<"BiasAdd", (ins T:$value, T:$bias, Layout:$data_format)>;

defvar batchNorm = (ins T:$x, T:$scale, T:$offset, T:$mean, T:$variance, Real<"0.0001f">:$epsilon,
    Real<"1.0f">:$exponential_avg_factor, Layout:$data_format, Flag<"true">:$is_training);
defvar normalized = (outs T:$y, T:$batch_mean, T:$batch_variance, T:$reserve_space_1,
    T:$reserve_space_2);
foreach name = ["FusedBatchNorm", "FusedBatchNormV2"] in
  def Tf_#name#Op : TfOp<name, batchNorm, normalized>;
def Tf_FusedBatchNormV3Op
    : TfOp<"FusedBatchNormV3", batchNorm, !con(normalized, (outs T:$reserve_space_3))>;

def Tf_BatchNormWithGlobalNormalizationOp : SameShapeOp<"BatchNormWithGlobalNormalization",
    (ins T:$x, T:$mean, T:$variance, T:$offset, T:$scale, F32Attr:$variance_epsilon,
         BoolAttr:$scale_after_normalization)>;

def Tf_LRNOp : SameShapeOp<"LRN", (ins T:$input, Int<5>:$depth_radius, Real<"1.0f">:$bias,
    Real<"1.0f">:$alpha, Real<"0.5f">:$beta)>;
foreach name = ["LogSoftmax", "Softmax"] in
  def Tf_#name#Op : SameShapeOp<name, (ins T:$logits)>;

def Tf_MatMulOp : TfOp<"MatMul", (ins T:$a, T:$b, Flag<>:$transpose_a, Flag<>:$transpose_b,
    Flag<>:$grad_a, Flag<>:$grad_b)>;
foreach name = ["BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"] in
  def Tf_#name#Op : TfOp<name, (ins T:$x, T:$y, Flag<>:$adj_x, Flag<>:$adj_y, Flag<>:$grad_x,
      Flag<>:$grad_y)>;
def Tf_EinsumOp : TfOp<"Einsum", (ins Tensors:$inputs, StrAttr:$equation)>;

foreach name = ["ResizeBilinear", "ResizeNearestNeighbor"] in
  def Tf_#name#Op : TfOp<name, (ins T:$images, T:$size, Flag<>:$align_corners,
      Flag<>:$half_pixel_centers)>;

defvar grid = (ins Int<8>:$num_bits, Flag<>:$narrow_range);
def Tf_FakeQuantWithMinMaxArgsOp : SameShapeOp<"FakeQuantWithMinMaxArgs",
    !con((ins T:$inputs, Real<"-6.0f">:$min, Real<"6.0f">:$max), grid)>;
foreach name = ["FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel"] in
  def Tf_#name#Op : SameShapeOp<name, !con((ins T:$inputs, T:$min, T:$max), grid)>;

//===- Reductions -===//

foreach name = ["All", "Any", "Max", "Mean", "Min", "Prod", "Sum"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input, T:$reduction_indices, Flag<>:$keep_dims)>;
foreach name = ["ArgMax", "ArgMin"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input, T:$dimension)>;

//===- Shapes and data movement -===//

foreach name = ["Rank", "Shape", "Size"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input)>;
foreach name = ["DepthToSpace", "SpaceToDepth"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input, I64Attr:$block_size, Layout:$data_format)>;

def Tf_BatchToSpaceNDOp : TfOp<"BatchToSpaceND", (ins T:$input, T:$block_shape, T:$crops)>;
def Tf_BroadcastToOp : TfOp<"BroadcastTo", (ins T:$input, T:$shape)>;
def Tf_ConcatV2Op : TfOp<"ConcatV2", (ins Tensors:$values, T:$axis)>;
def Tf_ExpandDimsOp : TfOp<"ExpandDims", (ins T:$input, T:$dim)>;
def Tf_FillOp : TfOp<"Fill", (ins T:$dims, T:$value)>;
def Tf_GatherV2Op : TfOp<"GatherV2", (ins T:$params, T:$indices, T:$axis, Int<0>:$batch_dims)>;
def Tf_MirrorPadOp : TfOp<"MirrorPad", (ins T:$input, T:$paddings, StrAttr:$mode)>;
def Tf_PackOp : TfOp<"Pack", (ins Tensors:$values, Int<0>:$axis)>;
def Tf_PadOp : TfOp<"Pad", (ins T:$input, T:$paddings)>;
def Tf_PadV2Op : TfOp<"PadV2", (ins T:$input, T:$paddings, T:$constant_values)>;
def Tf_RangeOp : TfOp<"Range", (ins T:$start, T:$limit, T:$delta)>;
def Tf_ReshapeOp : TfOp<"Reshape", (ins T:$tensor, T:$shape)>;
def Tf_ReverseV2Op : SameShapeOp<"ReverseV2", (ins T:$tensor, T:$axis)>;
def Tf_SliceOp : TfOp<"Slice", (ins T:$input, T:$begin, T:$size)>;
def Tf_SpaceToBatchNDOp : TfOp<"SpaceToBatchND", (ins T:$input, T:$block_shape, T:$paddings)>;
def Tf_SplitOp : TfOp<"Split", (ins T:$split_dim, T:$value), (outs Tensors:$output)>;
def Tf_SplitVOp
    : TfOp<"SplitV", (ins T:$value, T:$size_splits, T:$split_dim), (outs Tensors:$output)>;
def Tf_SqueezeOp : TfOp<"Squeeze", (ins T:$input, Ints:$squeeze_dims)>;
def Tf_StridedSliceOp : TfOp<"StridedSlice", (ins T:$input, T:$begin, T:$end, T:$strides,
    Int<0>:$begin_mask, Int<0>:$end_mask, Int<0>:$ellipsis_mask, Int<0>:$new_axis_mask,
    Int<0>:$shrink_axis_mask)>;
def Tf_TileOp : TfOp<"Tile", (ins T:$input, T:$multiples)>;
def Tf_TransposeOp : TfOp<"Transpose", (ins T:$x, T:$perm)>;
def Tf_UnpackOp : TfOp<"Unpack", (ins T:$value, Int<0>:$axis), (outs Tensors:$output)>;

//===- Searching and scattering -===//

defvar policy = (ins OptionalAttr<StrAttr>:$bad_indices_policy);
def Tf_GatherOp : TfOp<"Gather", (ins T:$params, T:$indices, Flag<"true">:$validate_indices)>;
def Tf_GatherNdOp : TfOp<"GatherNd", !con((ins T:$params, T:$indices), policy)>;
def Tf_ScatterNdOp : TfOp<"ScatterNd", !con((ins T:$indices, T:$updates, T:$shape), policy)>;
foreach name = ["TensorScatterAdd", "TensorScatterUpdate"] in
  def Tf_#name#Op : SameShapeOp<name, !con((ins T:$tensor, T:$indices, T:$updates), policy)>;
def Tf_SparseToDenseOp : TfOp<"SparseToDense", (ins T:$sparse_indices, T:$output_shape,
    T:$sparse_values, T:$default_value, Flag<"true">:$validate_indices)>;
def Tf_XlaDynamicUpdateSliceOp
    : SameShapeOp<"XlaDynamicUpdateSlice", (ins T:$input, T:$update, T:$indices)>;
def Tf_OneHotOp
    : TfOp<"OneHot", (ins T:$indices, T:$depth, T:$on_value, T:$off_value, Int<-1>:$axis)>;
def Tf_ReverseSequenceOp : SameShapeOp<"ReverseSequence",
    (ins T:$input, T:$seq_lengths, I64Attr:$seq_dim, Int<0>:$batch_dim)>;
def Tf_CumsumOp : SameShapeOp<"Cumsum", (ins T:$x, T:$axis, Flag<>:$exclusive, Flag<>:$reverse)>;

def Tf_SegmentSumOp : TfOp<"SegmentSum", (ins T:$data, T:$segment_ids)>;
foreach name = ["Max", "Min", "Prod", "Sum"] in
  def Tf_UnsortedSegment#name#Op
      : TfOp<"UnsortedSegment"#name, (ins T:$data, T:$segment_ids, T:$num_segments)>;

def Tf_TopKV2Op
    : TfOp<"TopKV2", (ins T:$input, T:$k, Flag<"true">:$sorted), (outs T:$values, T:$indices)>;
def Tf_ApproxTopKOp : TfOp<"ApproxTopK", (ins T:$input, I64Attr:$k, Int<-1>:$reduction_dimension,
    Real<"0.95f">:$recall_target, Flag<"true">:$is_max_k, Int<-1>:$reduction_input_size_override,
    Flag<"true">:$aggregate_to_topk), (outs T:$values, T:$indices)>;
def Tf_UniqueOp : TfOp<"Unique", (ins T:$x), (outs T:$y, T:$idx)>;
foreach name = ["Bitcast", "MatrixDiag", "Where"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input)>;
def Tf_BucketizeOp : SameShapeOp<"Bucketize", (ins T:$input, F32ArrayAttr:$boundaries)>;
def Tf_BroadcastArgsOp : TfOp<"BroadcastArgs", (ins T:$s0, T:$s1)>;
foreach name = ["RFFT", "RFFT2D"] in
  def Tf_#name#Op : TfOp<name, (ins T:$input, T:$fft_length)>;

//===- Tensor lists -===//

def Tf_TensorListGetItemOp
    : TfOp<"TensorListGetItem", (ins T:$input_handle, T:$index, T:$element_shape)>;
def Tf_TensorListStackOp
    : TfOp<"TensorListStack", (ins T:$input_handle, T:$element_shape, Int<-1>:$num_elements)>;

#endif
