// RUN: irscope-opt %s --tfl-prepare-quantize-dynamic-range=enable-float16-quantization \
// RUN:   --explain-refusals --verify-diagnostics | FileCheck %s
// RUN: irscope convert %s --pipeline fp16 -o %t.mlir && FileCheck %s --check-prefix=EXTREME < %t.mlir
!t = tensor<2xf32>

// The preset keeps what float16 would clamp, or hold too coarsely.
// EXTREME-LABEL: func.func @clamps
// EXTREME: -1.000000e+09]> : tensor<2xf32>
// CHECK-LABEL: func.func @clamps
// CHECK: %[[HALF:.*]] = arith.constant dense<[9.997550e-02, -6.550400e+04]> : tensor<2xf16>
// CHECK-NEXT: %[[C:.*]] = "tfl.dequantize"(%[[HALF]])
// CHECK-NEXT: tfl.add %arg0, %[[C]]
// CHECK-NEXT: tfl.mul %{{.*}}, %[[C]]
func.func @clamps(%x: !t) -> !t {
  %c = arith.constant dense<[0.1, -1.0e9]> : !t
  %y = tfl.add %x, %c {fused_activation_function = "NONE"} : !t
  %z = tfl.mul %y, %c {fused_activation_function = "NONE"} : !t
  return %z : !t
}

// EXTREME-LABEL: func.func @small_factor
// EXTREME: e-07> : tensor<2xf32>
// CHECK-LABEL: func.func @small_factor
// CHECK: tensor<2xf16>
func.func @small_factor(%x: !t) -> !t {
  %c = arith.constant dense<1.0e-7> : !t
  %y = tfl.mul %x, %c {fused_activation_function = "NONE"} : !t
  return %y : !t
}

// CHECK-LABEL: func.func @keeps_an_epsilon
// CHECK-NOT: f16
// CHECK: return
func.func @keeps_an_epsilon(%x: !t) -> !t {
  %c = arith.constant dense<1.0e-12> : !t
  // expected-remark @+1 {{would be zero in float16}}
  %y = tfl.add %x, %c {fused_activation_function = "NONE"} : !t
  return %y : !t
}

// CHECK-LABEL: func.func @keeps_a_state
// CHECK: %[[STATE:.*]] = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
// CHECK: "tfl.unidirectional_sequence_rnn"({{.*}}, %[[STATE]])
func.func @keeps_a_state(%x: tensor<1x1x1xf32>, %w: tensor<1x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1x1xf32> {
  %state = arith.constant dense<0.0> : tensor<1x1xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %w, %w, %bias, %state) {fused_activation_function = "TANH", time_major = false} : (tensor<1x1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1x1xf32>
  return %y : tensor<1x1x1xf32>
}
