// RUN: irscope-opt %s --tfl-propagate-qsv --tfl-bias-quantizer --tfl-fuse-qdq | FileCheck %s
!x = tensor<1x2xf32>
!w = tensor<2x2xf32>
!qx = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!qw = tensor<2x2x!quant.uniform<i8:f32, 0.25>>

// The Softmax has no cast after it, so it stays in float.
// CHECK: "tfl.pseudo_qconst"{{.*}}i32:f32, 1.250000e-01>>, value = dense<8>
// CHECK: %[[MAX:.*]] = "tfl.maximum"(%arg0, %arg0)
// CHECK: %[[DENSE:.*]] = "tfl.fully_connected"(%[[MAX]], %arg1,
// CHECK: %[[REAL:.*]] = "tfl.dequantize"(%[[DENSE]])
// CHECK: "tfl.softmax"(%[[REAL]])
func.func @main(%x: !qx, %w: !qw) -> !x {
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %0 = "tfl.dequantize"(%x) : (!qx) -> !x
  %1 = "tfl.dequantize"(%w) : (!qw) -> !w
  %2 = "tfl.maximum"(%0, %0) : (!x, !x) -> !x
  %3 = "tfl.fully_connected"(%2, %1, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, tensor<2xf32>) -> !x
  %4 = "tfl.quantize"(%3) {qtype = !qx} : (!x) -> !qx
  %5 = "tfl.dequantize"(%4) : (!qx) -> !x
  %6 = "tfl.softmax"(%5) {beta = 1.0 : f32} : (!x) -> !x
  return %6 : !x
}
