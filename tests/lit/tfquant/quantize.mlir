// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions --quant-quantize-composite-functions 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING < %t
// RUN: irscope-opt %s --quant-prepare-quantize=post-training-quantize=true --quant-quantize=target-opset=XLA | FileCheck %s --check-prefix=XLA
// RUN: not irscope-opt %s --quant-quantize-composite-functions=quantization-method=drq 2>&1 | FileCheck %s --check-prefix=DRQ
// WARNING: 1 of 4 layers stay in float
// DRQ: use weight_only, or --pipeline dynamic
!row = tensor<1x2xf32>
!square = tensor<2x2xf32>
!image = tensor<1x2x2x1xf32>
!pixel = tensor<1x1x1x1xf32>
!pair = tensor<1x1x1x2xf32>

// CHECK-LABEL: func.func @dense
// CHECK-DAG: %[[W:[^ ]+]] = "tf.Const"() <{value = dense<{{\[}}[127, -2], [0, 64]]> : tensor<2x2xi8>
// CHECK-DAG: %[[B:[^ ]+]] = "tf.Const"() <{value = dense<[6, -2]> : tensor<2xi32>
// CHECK-DAG: %[[X:[^ ]+]] = "tf.PartitionedCall"(%arg0, {{.*}}@quantize_i8
// CHECK: %[[Y:[^ ]+]] = "tf.PartitionedCall"(%[[X]], %[[W]], %[[B]], {{.*}}@quantized_matmul_with_bias_fn_1
// CHECK: "tf.PartitionedCall"(%[[Y]], {{.*}}@dequantize_i8
// CHECK: private @quantized_matmul_with_bias_fn_1
// CHECK: "tf.MatMul"{{.*}} : (tensor<1x2xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>
// CHECK-NEXT: "tf.BiasAdd"{{.*}} -> tensor<1x2xi32>
func.func @dense(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[63.5, -1.0], [0.0, 32.0]]> : !square} : () -> !square
  %b = "tf.Const"() {value = dense<[3.0, -1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!row) -> !row
  %1 = "tf.MatMul"(%0, %w) : (!row, !square) -> !row
  %2 = "tf.BiasAdd"(%1, %b) : (!row, tensor<2xf32>) -> !row
  %3 = "quantfork.stats"(%2) {layerStats = dense<[-9.0, 9.0]> : tensor<2xf32>} : (!row) -> !row
  return %3 : !row
}

// Weights of zero must not make the bias overflow.
// CHECK-LABEL: func.func @dead_weights
// CHECK: dense<1073741823> : tensor<2xi32>
func.func @dead_weights(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<0.0> : !square} : () -> !square
  %b = "tf.Const"() {value = dense<5.0> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : tensor<2xf32>} : (!row) -> !row
  %1 = "tf.MatMul"(%0, %w) : (!row, !square) -> !row
  %2 = "tf.BiasAdd"(%1, %b) : (!row, tensor<2xf32>) -> !row
  %3 = "quantfork.stats"(%2) {layerStats = dense<5.0> : tensor<2xf32>} : (!row) -> !row
  return %3 : !row
}

// The concatenation's narrow range must not clip what is averaged.
// CHECK-LABEL: func.func @average_then_join
// CHECK: %[[WIDE:[^ ]+]] = "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>
// CHECK: "tf.PartitionedCall"(%arg0, %[[WIDE]], {{.*}}@quantize_i8
// CHECK: tf.AvgPool
// CHECK: "tf.ConcatV2"{{.*}} -> tensor<1x1x1x2xi8>
// XLA-LABEL: func.func @average_then_join
// XLA-NOT: quantfork
// XLA: return
func.func @average_then_join(%x: !image, %y: !pixel) -> !pair {
  %axis = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %0 = "quantfork.stats"(%x) {layerStats = dense<[0.0, 255.0]> : tensor<2xf32>} : (!image) -> !image
  %1 = "tf.AvgPool"(%0) {ksize = [1, 2, 2, 1], padding = "VALID", strides = [1, 1, 1, 1]} : (!image) -> !pixel
  %2 = "quantfork.stats"(%1) {layerStats = dense<[0.0, 70.0]> : tensor<2xf32>} : (!pixel) -> !pixel
  %3 = "tf.ConcatV2"(%2, %y, %axis) : (!pixel, !pixel, tensor<i32>) -> !pair
  %4 = "quantfork.stats"(%3) {layerStats = dense<[0.0, 70.0]> : tensor<2xf32>} : (!pair) -> !pair
  return %4 : !pair
}

// CHECK-LABEL: func.func @table
// CHECK: @quantized_gather_fn_0}> : (tensor<2x2xi8>, tensor<1xi32>, tensor<i32>, tensor<f32>, tensor<i32>) -> tensor<1x2xf32>
func.func @table(%at: tensor<1xi32>) -> !row {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !square} : () -> !square
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.GatherV2"(%w, %at, %axis) : (!square, tensor<1xi32>, tensor<i32>) -> !row
  return %0 : !row
}

// CHECK-LABEL: func.func @without_ranges
// CHECK-NOT: quantfork
// CHECK: @composite_matmul_fn_1
func.func @without_ranges(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<1.0> : !square} : () -> !square
  %0 = "tf.MatMul"(%x, %w) : (!row, !square) -> !row
  return %0 : !row
}
