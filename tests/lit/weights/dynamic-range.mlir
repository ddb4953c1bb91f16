// DEFINE: %{prepare} = irscope-opt %s --tfl-prepare-quantize-dynamic-range=min-elements-for-weights=4
// DEFINE: %{dynamic} = enable-dynamic-range-quantization=true
// RUN: %{prepare} --tfl-quantize=%{dynamic} --explain-refusals 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY < %t.log
// RUN: %{prepare} --tfl-quantize='%{dynamic} enable-weight-only-quantization=true' | FileCheck %s --check-prefix=STORED
// RUN: %{prepare} --tfl-quantize='%{dynamic} ops-blocklist=tfl.fully_connected' | FileCheck %s --check-prefix=STORED
// RUN: %{prepare} --tfl-quantize='%{dynamic} locs-blocklist=dense' | FileCheck %s --check-prefix=NAMED
// RUN: not irscope-opt %s --tfl-prepare-quantize-dynamic-range=enable-custom-op-quantization=A=x 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG
// WRONG: wants operands by op
!v = tensor<1x2xf32>
!m = tensor<2x2xf32>
!image = tensor<1x1x1x4xf32>

// A channel of zeros still gets a scale above zero.
// CHECK-LABEL: func.func @dense
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}}:f32:0, {2.000000e+00,3.93{{[0-9]*}}E-9}{{.*}}dense<{{\[}}[127, -50], [0, 0]]>
// CHECK: "tfl.fully_connected"(%arg0, %[[W]], {{.*}}asymmetric_quantize_inputs = true
// STORED-LABEL: func.func @dense
// STORED: %[[W:.*]] = "tfl.dequantize"
// STORED-NEXT: "tfl.fully_connected"(%arg0, %[[W]],
// NAMED-LABEL: func.func @dense
// NAMED-NOT: quant.uniform
// NAMED: return
func.func @dense(%x: !v) -> !v {
  %w = arith.constant dense<[[254.0, -100.0], [0.0, 0.0]]> : !m
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!v, !m, none) -> !v loc("dense")
  return %y : !v
}

// CHECK-LABEL: func.func @shared
// CHECK: %[[FLOATS:.*]] = arith.constant
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"
// CHECK: "tfl.batch_matmul"(%arg0, %[[W]])
// CHECK: tfl.add %{{.*}}, %[[FLOATS]]
func.func @shared(%x: !m) -> !m {
  %w = arith.constant dense<1.0> : !m
  %y = "tfl.batch_matmul"(%x, %w) {adj_x = false, adj_y = false} : (!m, !m) -> !m
  %z = tfl.add %y, %w {fused_activation_function = "NONE"} : !m
  return %z : !m
}

// CHECK-LABEL: func.func @refused
// CHECK-NOT: quant.uniform
// CHECK: return
// WHY-DAG: weights of only 2 values, and min-elements-for-weights is 4
// WHY-DAG: its weights hold a NaN or an infinity
func.func @refused(%x: !m) -> tensor<2x1xf32> {
  %bad = arith.constant dense<0x7F800000> : !m
  %small = arith.constant dense<1.0> : tensor<2x1xf32>
  %y = "tfl.batch_matmul"(%x, %bad) {adj_x = false, adj_y = false} : (!m, !m) -> !m
  %z = "tfl.batch_matmul"(%y, %small) {adj_x = false, adj_y = false} : (!m, tensor<2x1xf32>) -> tensor<2x1xf32>
  return %z : tensor<2x1xf32>
}

// CHECK-LABEL: func.func @partly_large
// CHECK: %[[W:.*]] = "tfl.dequantize"
// CHECK-NEXT: "tfl.unidirectional_sequence_rnn"(%arg0, %[[W]],
// WHY-DAG: only some of its weights are integers
func.func @partly_large(%x: tensor<1x1x4xf32>, %bias: tensor<1xf32>, %state: tensor<1x1xf32>) -> tensor<1x1x1xf32> {
  %w = arith.constant dense<1.0> : tensor<1x4xf32>
  %r = arith.constant dense<1.0> : tensor<1x1xf32>
  %y = "tfl.unidirectional_sequence_rnn"(%x, %w, %r, %bias, %state) {fused_activation_function = "TANH", time_major = false} : (tensor<1x1x4xf32>, tensor<1x4xf32>, tensor<1x1xf32>, tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1x1xf32>
  return %y : tensor<1x1x1xf32>
}

// With one scale, TFLite's kernel would read past the end of the scales.
// RUN: irscope-opt %s --tfl-prepare-quantize-dynamic-range='min-elements-for-weights=4 enable-dynamic-range-per-channel-quantization=false' \
// RUN:   --tfl-quantize='%{dynamic} check-hybrid-kernels=true' | FileCheck %s --check-prefix=CHECKED
// CHECK-LABEL: func.func @depthwise
// CHECK-NOT: tfl.dequantize
// CHECKED-LABEL: func.func @depthwise
// CHECKED: %[[W:.*]] = "tfl.dequantize"
// CHECKED-NEXT: "tfl.depthwise_conv_2d"(%arg0, %[[W]],
func.func @depthwise(%x: !image, %bias: tensor<4xf32>) -> !image {
  %w = arith.constant dense<1.0> : !image
  %y = "tfl.depthwise_conv_2d"(%x, %w, %bias) {depth_multiplier = 1 : i32, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (!image, !image, tensor<4xf32>) -> !image
  return %y : !image
}
