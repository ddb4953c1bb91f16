// The bias needs more than 32 bits at the scale that the kernel dictates.
// RUN: rm -rf %t && mkdir %t
// RUN: irscope convert %s --chunk 0 -o %t/float.tflite
// RUN: irscope convert %s --chunk 1 -o %t/int8.tflite
// RUN: irscope compare %t/float.tflite %t/int8.tflite --data random | FileCheck %s
// CHECK: 1. dense's bias
// CHECK-NEXT: Channel 0 needs a bias of 5, {{.*}} holds at most 1.07.
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = arith.constant dense<[[1.0e-6, 2.0e-6], [-3.0e-6, 4.0e-6]]> : tensor<2x2xf32>
  %b = arith.constant dense<[5.0, 0.5]> : tensor<2xf32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32> loc("dense")
  return %y : tensor<1x2xf32>
}

// -----

!x = tensor<1x2x!quant.uniform<i8:f32, 0.01>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 5.0e-8>>
!b = tensor<2x!quant.uniform<i32:f32, 5.0e-10>>
!y = tensor<1x2x!quant.uniform<i8:f32, 0.02:-128>>
func.func @main(%x: !x) -> !y {
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[20, 40], [-60, 80]]> : tensor<2x2xi8>} : () -> !w
  %b = "tfl.pseudo_qconst"() {qtype = !b, value = dense<[2147400000, 1000000000]> : tensor<2xi32>} : () -> !b
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("dense")
  return %y : !y
}
