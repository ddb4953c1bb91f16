// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true" --tfl-quantize --explain-refusals --verify-diagnostics | FileCheck %s
!x = tensor<1x1x2xf32>
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!s = tensor<1x2xf32>
#unit = {layerStats = dense<[0.0, 1.0]> : !v}
#signed = {layerStats = dense<[-0.5, 0.25]> : !v}
#tanh = {fused_activation_function = "TANH", time_major = false}

// The result and the state share the range -0.5 to 1, and the cell's is widened to 4.
// CHECK-LABEL: @lstm
// CHECK: "tfl.unidirectional_sequence_lstm"
// CHECK-SAME: effective_hidden_scale_intermediate = tensor<0x!quant.uniform<i8:f32, [[OUT:0.00588[0-9]*:-43]]>>
// CHECK-SAME: input_to_input_intermediate = tensor<0xf32>
// CHECK-SAME: tensor<2x2x!quant.uniform<i8<-127:127>:f32, 1.000000e+00>>
// CHECK-SAME: tensor<2x!quant.uniform<i32:f32, 0.00392{{[0-9]*}}>>
// CHECK-SAME: tensor<1x2x!quant.uniform<i8:f32, [[OUT]]>>, tensor<1x2x!quant.uniform<i16:f32, 1.220703125E-4>>
// CHECK-SAME: -> tensor<1x1x2x!quant.uniform<i8:f32, [[OUT]]>>
func.func @lstm(%x: !x, %n: none) -> !x {
  %w = arith.constant dense<127.0> : !w
  %b = arith.constant dense<1.0> : !v
  %zero = arith.constant dense<0.0> : !s
  %0 = "quantfork.stats"(%x) <#unit> : (!x) -> !x
  %h = "quantfork.stats"(%zero) <#signed> : (!s) -> !s
  %c = "quantfork.stats"(%zero) {layerStats = dense<[-2.5, 1.0]> : !v} : (!s) -> !s
  %1 = "tfl.unidirectional_sequence_lstm"(%0, %w, %w, %w, %w, %w, %w, %w, %w, %n, %n, %n, %b, %b, %b, %b, %n, %n, %h, %c, %n, %n, %n, %n) <#tanh> : (!x, !w, !w, !w, !w, !w, !w, !w, !w, none, none, none, !v, !v, !v, !v, none, none, !s, !s, none, none, none, none) -> !x
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  return %2 : !x
}

// No gate's sums can pass 2 * 1 + 2 * 1, which is 32767 steps.
// CHECK-LABEL: @normalized
// CHECK: input_to_cell_intermediate = tensor<0x!quant.uniform<i16<-32767:32767>:f32, 1.2207{{[0-9]*}}E-4>>
// CHECK-SAME: tensor<2x!quant.uniform<i32:f32, 2.980{{[0-9]*}}E-8>>
func.func @normalized(%x: !x, %n: none) -> !x {
  %w = arith.constant dense<1.0> : !w
  %b = arith.constant dense<1.0> : !v
  %zero = arith.constant dense<0.0> : !s
  %0 = "quantfork.stats"(%x) <#unit> : (!x) -> !x
  %h = "quantfork.stats"(%zero) <#unit> : (!s) -> !s
  %c = "quantfork.stats"(%zero) <#unit> : (!s) -> !s
  %1 = "tfl.unidirectional_sequence_lstm"(%0, %w, %w, %w, %w, %w, %w, %w, %w, %n, %n, %n, %b, %b, %b, %b, %n, %n, %h, %c, %b, %b, %b, %b) <#tanh> : (!x, !w, !w, !w, !w, !w, !w, !w, !w, none, none, none, !v, !v, !v, !v, none, none, !s, !s, !v, !v, !v, !v) -> !x
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  return %2 : !x
}

// CHECK-LABEL: @wide_cell
// CHECK: "tfl.unidirectional_sequence_lstm"{{.*}} -> tensor<1x1x2xf32>
func.func @wide_cell(%x: !x, %n: none) -> !x {
  %w = arith.constant dense<1.0> : !w
  %b = arith.constant dense<1.0> : !v
  %zero = arith.constant dense<0.0> : !s
  %0 = "quantfork.stats"(%x) <#unit> : (!x) -> !x
  %h = "quantfork.stats"(%zero) <#unit> : (!s) -> !s
  %c = "quantfork.stats"(%zero) {layerStats = dense<[0.0, 100.0]> : !v} : (!s) -> !s
  // expected-remark @+1 {{needs a cell state whose range is a power of two from 1 to 64}}
  %1 = "tfl.unidirectional_sequence_lstm"(%0, %w, %w, %w, %w, %w, %w, %w, %w, %n, %n, %n, %b, %b, %b, %b, %n, %n, %h, %c, %n, %n, %n, %n) <#tanh> : (!x, !w, !w, !w, !w, !w, !w, !w, !w, none, none, none, !v, !v, !v, !v, none, none, !s, !s, none, none, none, none) -> !x
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  return %2 : !x
}

// CHECK-LABEL: @svdf
// CHECK: "tfl.svdf"{{.*}}i16<-512:512>:f32, 5.000000e-01>{{.*}}i16<-32767:32767>{{.*}} -> tensor<1x2x!quant
// CHECK: "tfl.svdf"{{.*}} -> tensor<1x2xf32>
// CHECK: "tfl.svdf"{{.*}} -> tensor<1x2xf32>
func.func @svdf(%x: !s, %n: none) -> (!s, !s, !s) {
  %w = arith.constant dense<256.0> : !w
  %zero = arith.constant dense<0.0> : tensor<1x4xf32>
  %0 = "quantfork.stats"(%x) <#unit> : (!s) -> !s
  %state = "quantfork.stats"(%zero) <#unit> : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %1 = "tfl.svdf"(%0, %w, %w, %n, %state) {fused_activation_function = "RELU", rank = 1 : i32} : (!s, !w, !w, none, tensor<1x4xf32>) -> !s
  %2 = "quantfork.stats"(%1) <#unit> : (!s) -> !s
  // expected-remark @+1 {{TFLite's integer SVDF needs a ReLU}}
  %3 = "tfl.svdf"(%0, %w, %w, %n, %state) {fused_activation_function = "NONE", rank = 1 : i32} : (!s, !w, !w, none, tensor<1x4xf32>) -> !s
  %4 = "quantfork.stats"(%3) <#unit> : (!s) -> !s
  // expected-remark @+2 {{there is no range for its state}}
  // expected-remark @+1 {{there is no scale for the SVDF's state}}
  %5 = "tfl.svdf"(%0, %w, %w, %n, %zero) {fused_activation_function = "RELU", rank = 1 : i32} : (!s, !w, !w, none, tensor<1x4xf32>) -> !s
  return %2, %4, %5 : !s, !s, !s
}
