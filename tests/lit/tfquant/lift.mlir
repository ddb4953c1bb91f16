// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions --explain-refusals --verify-diagnostics | FileCheck %s
// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions=target-opset=XLA | FileCheck %s --check-prefix=XLA
// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions-drq=min-num-elements-for-weights=9 | FileCheck %s --check-prefix=WEIGHTS
// RUN: not irscope-opt %s --quant-lift-quantizable-spots-as-functions=target-opset=GPU 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: target-opset must be one of TF, XLA, UNIFORM_QUANTIZED
!row = tensor<1x4xf32>
!square = tensor<4x4xf32>
!image = tensor<1x4x4x2xf32>

// A layer that is also read before its bias is lifted twice, as in TensorFlow.
// CHECK-LABEL: func.func @shared_layer
// CHECK-DAG: %[[PLAIN:[^ ]+]] = {{.*}}f = @composite_matmul_fn_1}> {_tfl_quant_trait
// CHECK-DAG: %[[FUSED:[^ ]+]] = {{.*}}f = @composite_matmul_with_bias_and_relu_fn_1}> {_tfl_quant_trait
// CHECK: return %[[PLAIN]], %[[FUSED]]
// CHECK: private @composite_matmul_with_bias_and_relu_fn_1
// CHECK-NEXT: "tf.MatMul"(%arg0, %arg1) {attr_map = "0:transpose_a,1:transpose_b"}
// CHECK-NEXT: "tf.BiasAdd"(%0, %arg2)
// CHECK-NEXT: "tf.Relu"
// WEIGHTS-LABEL: func.func @shared_layer
// WEIGHTS: f = @composite_matmul_fn_1}> {_tfl_quant_trait
// WEIGHTS-NEXT: tf.BiasAdd
func.func @shared_layer(%x: !row, %b: tensor<4xf32>) -> (!row, !row) {
  %w = "tf.Const"() {value = dense<1.0> : !square} : () -> !square
  %0 = "tf.MatMul"(%x, %w) : (!row, !square) -> !row
  %1 = "tf.BiasAdd"(%0, %b) : (!row, tensor<4xf32>) -> !row
  %2 = "tf.Relu"(%1) : (!row) -> !row
  return %0, %2 : !row, !row
}

// CHECK-LABEL: func.func @depthwise
// CHECK: f = @composite_depthwise_conv2d_fn_1}> {_tfl_quant_trait
// XLA: f = @composite_depthwise_conv2d_fn_1}> :
// XLA-NOT: attr_map
// WEIGHTS: f = @composite_depthwise_conv2d_fn_1}> :
func.func @depthwise(%x: !image) -> !image {
  %w = "tf.Const"() {value = dense<1.0> : tensor<2x2x2x1xf32>} : () -> tensor<2x2x2x1xf32>
  %0 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<2x2x2x1xf32>) -> !image
  return %0 : !image
}

// CHECK-LABEL: func.func @refused
// CHECK-NOT: PartitionedCall
func.func @refused(%x: !image, %w: tensor<1x1x4x4xf32>, %m: !square, %at: tensor<1xi32>, %axis: tensor<i32>) -> (!image, !square, !row) {
  // expected-remark @+1 {{its channels come first}}
  %0 = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (!image, tensor<1x1x4x4xf32>) -> !image
  // expected-remark @+1 {{its equation is not a plain product of matrices}}
  %1 = "tf.Einsum"(%m, %m) {equation = "ab,bc->ca"} : (!square, !square) -> !square
  // expected-remark @+1 {{its weights are not constant}}
  %2 = "tf.GatherV2"(%m, %at, %axis) : (!square, tensor<1xi32>, tensor<i32>) -> !row
  return %0, %1, %2 : !image, !square, !row
}
