// RUN: irscope-opt %s --quant-convert-fake-quant-to-qdq --quant-prepare-lifting | FileCheck %s
// RUN: irscope-opt %s --fake-quant-to-casts --fold-scale-into-layer --explain-refusals --verify-diagnostics -o /dev/null
!row = tensor<1x2xf32>
!square = tensor<2x2xf32>

// CHECK-LABEL: func.func @scale_and_shift
// CHECK-DAG: %[[W:[^ ]+]] = "tf.Const"() <{value = dense<{{\[}}[2.000000e+00, 4.000000e+00], [-3.000000e+00, -4.000000e+00]]>
// CHECK-DAG: %[[B:[^ ]+]] = "tf.Const"() <{value = dense<[-2.000000e+00, 1.000000e+00]>
// CHECK-DAG: %[[SUMS:[^ ]+]] = "tf.MatMul"(%arg0, %[[W]])
// CHECK: %[[OUT:[^ ]+]] = "tf.BiasAdd"(%[[SUMS]], %[[B]])
// CHECK-NEXT: return %[[OUT]]
func.func @scale_and_shift(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !square} : () -> !square
  %c = "tf.Const"() {value = dense<[2.0, -1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tf.MatMul"(%x, %w) {transpose_b = true} : (!row, !square) -> !row
  %1 = "tf.Mul"(%c, %0) : (tensor<2xf32>, !row) -> !row
  %2 = "tf.Sub"(%1, %c) : (!row, tensor<2xf32>) -> !row
  return %2 : !row
}

// CHECK-LABEL: func.func @weights_are_an_input
// CHECK: tf.Mul
func.func @weights_are_an_input(%x: !row, %w: !square) -> !row {
  %c = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.MatMul"(%x, %w) : (!row, !square) -> !row
  // expected-remark @+1 {{are not constant}}
  %1 = "tf.Mul"(%0, %c) : (!row, tensor<f32>) -> !row
  return %1 : !row
}

// CHECK-LABEL: func.func @trained_ranges
// CHECK-NEXT: qcast{{.*}}!quant.uniform<i8:f32, 5.000000e-01:-126>
// CHECK-NEXT: dcast
// CHECK-COUNT-2: tf.FakeQuantWithMinMaxArgs
func.func @trained_ranges(%x: !row) -> !row {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = -1.0 : f32, max = 126.5 : f32} : (!row) -> !row
  // expected-remark @+1 {{does not round to 256 levels}}
  %1 = "tf.FakeQuantWithMinMaxArgs"(%0) {num_bits = 4} : (!row) -> !row
  // expected-remark @+1 {{its range does not hold zero}}
  %2 = "tf.FakeQuantWithMinMaxArgs"(%1) {min = 1.0 : f32} : (!row) -> !row
  return %2 : !row
}
