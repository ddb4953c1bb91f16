// RUN: irscope-opt %s --tfl-decompose-hybrid-quantization | FileCheck %s
!f = tensor<1x2xf32>
!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!w = tensor<2x2x!quant.uniform<i8:f32, 0.25>>

// CHECK-LABEL: func.func @mixed
// CHECK: %[[W:.*]] = "tfl.dequantize"(%arg1)
// CHECK-NEXT: %[[Y:.*]] = "tfl.fully_connected"(%arg0, %[[W]], {{.*}} -> tensor<1x2xf32>
// CHECK-NEXT: %[[Q:.*]] = "tfl.quantize"(%[[Y]])
// CHECK-NEXT: "tfl.fully_connected"(%[[Q]], %arg1,
// CHECK-NEXT: return
func.func @mixed(%x: !f, %w: !w) -> !q {
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!f, !w, none) -> !q
  %z = "tfl.fully_connected"(%y, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!q, !w, none) -> !q
  return %z : !q
}
