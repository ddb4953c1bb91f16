// RUN: split-file %s %t
// RUN: irscope explain %t/transposes.mlir --all | FileCheck %s --check-prefix=TRANSPOSES --implicit-check-not=needed
// RUN: irscope explain %t/other-activation.mlir --op gate | FileCheck %s --check-prefix=GATE
// RUN: irscope explain %t/loop.mlir | FileCheck %s --check-prefix=LOOP
// RUN: irscope explain %t/kernels.mlir | FileCheck %s --check-prefix=KERNELS
// RUN: not irscope explain %t/nan.mlir | FileCheck %s --check-prefix=NAN
// RUN: irscope explain %t/other.mlir | FileCheck %s --check-prefix=OTHER

// TRANSPOSES:      cost: redundant-transpose at #2 back
// TRANSPOSES-NEXT: only undoes there (Transpose). What lies between them (leak)

//--- transposes.mlir
!a = tensor<2x3xf32>
!b = tensor<3x2xf32>
func.func @main(%x: !a, %y: !a) -> (!a, !a) {
  %p = arith.constant dense<[1, 0]> : tensor<2xi32>
  %0 = "tfl.transpose"(%x, %p) : (!a, tensor<2xi32>) -> !b loc("there")
  %1 = "tfl.leaky_relu"(%0) {alpha = 0.1 : f32} : (!b) -> !b loc("leak")
  %2 = "tfl.transpose"(%1, %p) : (!b, tensor<2xi32>) -> !a loc("back")
  %3 = "tfl.transpose"(%y, %p) : (!a, tensor<2xi32>) -> !b
  %4 = "tfl.softmax"(%3) {beta = 1.0 : f32} : (!b) -> !b
  %5 = "tfl.transpose"(%4, %p) : (!b, tensor<2xi32>) -> !a loc("needed")
  return %2, %5 : !a, !a
}

// GATE:      harmless: not-fused at #1 gate
// GATE-NEXT: TFLite's Add can apply only ReLU

//--- other-activation.mlir
!t = tensor<2xf32>
func.func @main(%x: !t) -> !t {
  %0 = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (!t, !t) -> !t
  %1 = "tfl.logistic"(%0) : (!t) -> !t loc("gate")
  return %1 : !t
}

// LOOP:      cost: unrolled-loop at #0 turn
// LOOP-NEXT: the same work 4 times, with the same weights

//--- loop.mlir
!t = tensor<1x2xf32>
!w = tensor<2x2xf32>
func.func @main(%x: !t) -> !t {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %n = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %w, %n) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !w, none) -> !t loc("turn")
  %1 = "tfl.fully_connected"(%0, %w, %n) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !w, none) -> !t
  %2 = "tfl.fully_connected"(%1, %w, %n) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !w, none) -> !t
  %3 = "tfl.fully_connected"(%2, %w, %n) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !w, none) -> !t
  return %3 : !t
}

// KERNELS:      cost: flex-op at #2
// KERNELS-NEXT: TensorFlow's Erf
// KERNELS:      cost: custom-op at #0
// KERNELS:      1 more like it

//--- kernels.mlir
!t = tensor<2xf32>
func.func @main(%x: !t) -> !t {
  %0 = "tfl.custom"(%x) {custom_code = "Mine", custom_option = #tfl<const_bytes : "0x">} : (!t) -> !t
  %1 = "tfl.custom"(%0) {custom_code = "Mine", custom_option = #tfl<const_bytes : "0x">} : (!t) -> !t
  %2 = "tfl.custom"(%1) {custom_code = "FlexErf", custom_option = #tfl<const_bytes : "0x">} : (!t) -> !t
  return %2 : !t
}

// NAN: fault: not-finite at #0 dense

//--- nan.mlir
!t = tensor<1x2xf32>
func.func @main(%x: !t) -> !t {
  %w = arith.constant dense<[[1.0, 0x7FC00000], [3.0, 4.0]]> : tensor<2x2xf32>
  %n = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.fully_connected"(%x, %w, %n) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, tensor<2x2xf32>, none) -> !t loc("dense")
  return %0 : !t
}

// OTHER-NOT: Found
// OTHER: Findings are about TFLite's ops, and this state has none.

//--- other.mlir
func.func @main(%x: f32) -> f32 {
  %0 = arith.addf %x, %x : f32
  return %0 : f32
}
