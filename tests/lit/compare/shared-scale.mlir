// Pixels and scores are joined along an axis that is not the last.
// RUN: irscope compare %s --pipeline int8 --data random | FileCheck %s
// CHECK: SQNR {{ *4[0-9]\.[0-9]}} dB; worst is channel 1, at 0.0 dB
// CHECK: 1. scores's result, requantized
// CHECK-NEXT: The Concatenation 'joined' has one scale {{.*}} pixels's result reaches {{.*}} all round to 0.

// The output shares the scale, so keeping it in float takes float outputs.
// RUN: irscope compare %s --pipeline 'int8{io=int8}' --data random | FileCheck %s --check-prefix=FIX
// FIX: Keep in float: irscope compare {{.*}} --pipeline int8 --data random --fix float@pixels
// RUN: irscope compare %s --pipeline int8 --data random --fix float@pixels | FileCheck %s --check-prefix=FIXED
// FIXED: worst is channel {{[01]}}, at {{[45][0-9]}}
!part = tensor<1x1x8xf32>
func.func @main(%x: !part) -> tensor<1x2x8xf32> {
  %size = arith.constant dense<640.0> : tensor<f32>
  %boxes = "tfl.mul"(%x, %size) {fused_activation_function = "NONE"} : (!part, tensor<f32>) -> !part loc("pixels")
  %scores = "tfl.logistic"(%x) : (!part) -> !part loc("scores")
  %all = "tfl.concatenation"(%boxes, %scores) {axis = 1 : i32, fused_activation_function = "NONE"} : (!part, !part) -> tensor<1x2x8xf32> loc("joined")
  return %all : tensor<1x2x8xf32>
}
