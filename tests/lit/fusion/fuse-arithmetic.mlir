// RUN: irscope-opt %s --fuse-mul --fuse-add --explain-refusals --verify-diagnostics | FileCheck %s
!x = tensor<3x2xf32>
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!image = tensor<1x1x1x2xf32>
!q = !quant.uniform<i8:f32, 0.5>
#none = {fused_activation_function = "NONE"}
#relu = {fused_activation_function = "RELU"}
#dense = {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}
#dense_relu = {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}

// CHECK-LABEL: @batch_norm
// CHECK-DAG: %[[W:.*]] = arith.constant dense<{{\[\[}}1.000000e+01, 2.000000e+01], [-3.000000e+00, -4.000000e+00]]>
// CHECK-DAG: %[[B:.*]] = arith.constant dense<[0.000000e+00, -1.000000e+00]>
// CHECK: %[[R:.*]] = "tfl.fully_connected"(%arg0, %[[W]], %[[B]]){{.*}}"RELU"
// CHECK-NEXT: return %[[R]]
func.func @batch_norm(%x: !x) -> !x {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %b = arith.constant dense<[1.0, 2.0]> : !v
  %c = arith.constant dense<[10.0, -1.0]> : !v
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!x, !w, !v) -> !x
  %1 = "tfl.mul"(%c, %0) <#none> : (!v, !x) -> !x
  %2 = "tfl.sub"(%1, %c) <#relu> : (!x, !v) -> !x
  return %2 : !x
}

// The weights' channels are on their last axis, and another reader keeps the old ones.
// CHECK-LABEL: @depthwise
// CHECK-DAG: %[[OLD:.*]] = arith.constant dense<{{\[\[\[\[}}1.000000e+00, 2.000000e+00]]]]>
// CHECK-DAG: %[[NEW:.*]] = arith.constant dense<{{\[\[\[\[}}1.000000e+00, 4.000000e+00]]]]>
// CHECK: %[[R:.*]] = "tfl.depthwise_conv_2d"(%arg0, %[[NEW]],
// CHECK-NEXT: return %[[R]], %[[OLD]]
func.func @depthwise(%x: !image, %absent: none) -> (!image, !image) {
  %w = arith.constant dense<[[[[1.0, 2.0]]]]> : !image
  %0 = "tfl.depthwise_conv_2d"(%x, %w, %absent) {depth_multiplier = 1 : i32, fused_activation_function = "NONE", padding = "SAME", dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, stride_h = 1 : i32, stride_w = 1 : i32} : (!image, !image, none) -> !image
  %1 = "tfl.mul"(%0, %w) <#none> : (!image, !image) -> !image
  return %1, %w : !image, !image
}

// CHECK-LABEL: @gains_a_bias
// CHECK: %[[B:.*]] = arith.constant dense<5.000000e+00> : tensor<2xf32>
// CHECK: %[[R:.*]] = "tfl.transpose_conv"(%arg2, %arg1, %arg0, %[[B]])
// CHECK-NEXT: return %[[R]]
func.func @gains_a_bias(%x: !image, %w: tensor<2x1x1x2xf32>, %shape: tensor<4xi32>, %absent: none) -> !image {
  %c = arith.constant dense<5.0> : tensor<f32>
  %0 = "tfl.transpose_conv"(%shape, %w, %x, %absent) {fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<4xi32>, tensor<2x1x1x2xf32>, !image, none) -> !image
  %1 = "tfl.add"(%0, %c) <#none> : (!image, tensor<f32>) -> !image
  return %1 : !image
}

func.func @wrong_shape(%x: !x, %w: !w, %b: !v) -> (!x, tensor<1x3x2xf32>, !x) {
  %rows = arith.constant dense<1.0> : tensor<3x1xf32>
  %deep = arith.constant dense<1.0> : tensor<1x1x2xf32>
  %c = arith.constant dense<1.0> : !v
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{its constant is 3x1, not one value for each of the FullyConnected's channels}}
  %1 = "tfl.add"(%0, %rows) <#none> : (!x, tensor<3x1xf32>) -> !x
  // expected-remark @+1 {{the FullyConnected's result is also read by the Add}}
  %2 = "tfl.add"(%0, %deep) <#none> : (!x, tensor<1x1x2xf32>) -> tensor<1x3x2xf32>
  // expected-remark @+1 {{it subtracts from the constant}}
  %3 = "tfl.sub"(%c, %0) <#none> : (!v, !x) -> !x
  return %1, %2, %3 : !x, tensor<1x3x2xf32>, !x
}

func.func @after_relu(%x: !x, %w: !w, %b: !v) -> !x {
  %c = arith.constant dense<2.0> : !v
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense_relu> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{applies ReLU first, and a scale and an offset cannot move back through that (a fix needs retraining)}}
  %1 = "tfl.mul"(%0, %c) <#none> : (!x, !v) -> !x
  // expected-remark @+1 {{the Mul stands between it and the FullyConnected}}
  %2 = "tfl.add"(%1, %c) <#none> : (!x, !v) -> !x
  return %2 : !x
}

func.func @second_reader(%x: !x, %w: !w, %b: !v) -> (!x, !x) {
  %c = arith.constant dense<2.0> : !v
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{the FullyConnected's result is also an output}}
  %1 = "tfl.mul"(%0, %c) <#none> : (!x, !v) -> !x
  return %0, %1 : !x, !x
}

func.func @not_constant(%x: !x, %w: !w, %b: !v, %integers: tensor<2x2x!q>) -> !x {
  %c = arith.constant dense<2.0> : !v
  %0 = "tfl.fully_connected"(%x, %w, %c) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{the FullyConnected's weights are not constant}}
  %1 = "tfl.mul"(%0, %c) <#none> : (!x, !v) -> !x
  %2 = "tfl.fully_connected"(%1, %w, %b) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{the FullyConnected's bias is not a plain constant}}
  %3 = "tfl.add"(%2, %c) <#none> : (!x, !v) -> !x
  %rounded = "tfl.dequantize"(%integers) : (tensor<2x2x!q>) -> !w
  %4 = "tfl.fully_connected"(%3, %rounded, %c) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{the FullyConnected's weights are already quantized}}
  %5 = "tfl.mul"(%4, %c) <#none> : (!x, !v) -> !x
  return %5 : !x
}

func.func @unusable_values(%x: !x) -> !x {
  %integers = "tfl.pseudo_qconst"() {qtype = tensor<2x2x!q>, value = dense<1> : tensor<2x2xi8>} : () -> tensor<2x2x!q>
  %elided = arith.constant dense_resource<__elided__> : !w
  %w = arith.constant dense<1.0e30> : !w
  %c = arith.constant dense<1.0e30> : !v
  %0 = "tfl.fully_connected"(%x, %integers, %c) <#dense> : (!x, tensor<2x2x!q>, !v) -> !x
  // expected-remark @+1 {{does not work in float32}}
  %1 = "tfl.mul"(%0, %c) <#none> : (!x, !v) -> !x
  %2 = "tfl.fully_connected"(%1, %elided, %c) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{weights and bias are not available}}
  %3 = "tfl.mul"(%2, %c) <#none> : (!x, !v) -> !x
  %4 = "tfl.fully_connected"(%3, %w, %c) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{would become infinite or NaN}}
  %5 = "tfl.mul"(%4, %c) <#none> : (!x, !v) -> !x
  return %5 : !x
}
