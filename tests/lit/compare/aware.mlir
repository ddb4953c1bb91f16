// The earlier state rounds its input, and none of its other tensors. Only what the later one adds is blamed.
// RUN: rm -rf %t && mkdir %t
// RUN: irscope convert %s --chunk 0 -o %t/aware.mlir
// RUN: irscope convert %s --chunk 1 -o %t/int8.mlir
// RUN: irscope compare %t/aware.mlir %t/int8.mlir --data random --all | FileCheck %s
// CHECK: 1. dense's weights
// CHECK: 2. dense's result
// CHECK-NOT: {{^}}3.
// CHECK: Both states round 1 of the weights and activations alike

// A bias that is no rounding of the float one is a difference, also in a step that quantizes.
// RUN: sed 's/dense<\[500, -250\]>/dense<0>/' %t/int8.mlir > %t/unbiased.mlir
// RUN: irscope compare %t/aware.mlir %t/unbiased.mlir --data random | FileCheck %s --check-prefix=BIAS
// RUN: irscope bisect %t/aware.mlir %t/int8.mlir --data random
// RUN: not irscope bisect %t/aware.mlir %t/unbiased.mlir --data random | FileCheck %s --check-prefix=BISECT
// BIAS: 1. dense's result
// BIAS-NEXT: The difference begins here. {{.*}} The values of dense's bias agree only to 0.0 dB.
// BISECT: the result of dense {{.*}} rounding does not explain that.
!x = tensor<1x2x!quant.uniform<i8:f32, 0.1>>
func.func @main(%real: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %q = "tfl.quantize"(%real) {qtype = !x} : (tensor<1x2xf32>) -> !x loc("q")
  %x = "tfl.dequantize"(%q) : (!x) -> tensor<1x2xf32> loc("dq")
  %w = arith.constant dense<[[0.24, 0.43], [-0.56, 0.84]]> : tensor<2x2xf32>
  %b = arith.constant dense<[5.0, -2.5]> : tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32> loc("dense")
  return %y : tensor<1x2xf32>
}

// -----

!x = tensor<1x2x!quant.uniform<i8:f32, 0.1>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.1>>
!b = tensor<2x!quant.uniform<i32:f32, 0.01>>
!y = tensor<1x2x!quant.uniform<i8:f32, 0.15>>
func.func @main(%real: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %x = "tfl.quantize"(%real) {qtype = !x} : (tensor<1x2xf32>) -> !x loc("q")
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[2, 4], [-6, 8]]> : tensor<2x2xi8>} : () -> !w
  %b = "tfl.pseudo_qconst"() {qtype = !b, value = dense<[500, -250]> : tensor<2xi32>} : () -> !b
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("dense")
  %out = "tfl.dequantize"(%y) : (!y) -> tensor<1x2xf32> loc("out")
  return %out : tensor<1x2xf32>
}
