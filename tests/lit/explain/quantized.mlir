// RUN: split-file %s %t
// RUN: not irscope explain %t/concat.mlir | FileCheck %s --check-prefix=CONCAT
// RUN: irscope explain %t/island.mlir --all | FileCheck %s --check-prefix=ISLAND
// RUN: not irscope explain %t/wide.mlir | FileCheck %s --check-prefix=WIDE
// RUN: not irscope explain %t/weights.mlir --all | FileCheck %s --check-prefix=WEIGHTS --implicit-check-not=roomy
// RUN: not irscope explain %t/rejected.mlir | FileCheck %s --check-prefix=REJECTED

// CONCAT:      fault: requantize at #1
// CONCAT-NEXT: from scale 0.003906 {{.*}} to scale 2.5 {{.*}} round to 0. {{.*}} share one scale, and input boxes sets it.
// CONCAT:      cost: requantize at #3
// CONCAT-NEXT: from int8 to uint8

//--- concat.mlir
!small = tensor<2x!quant.uniform<i8:f32, 0.00390625:-128>>
!large = tensor<2x!quant.uniform<i8:f32, 2.5:-128>>
!both = tensor<4x!quant.uniform<i8:f32, 2.5:-128>>
!out = tensor<4x!quant.uniform<u8:f32, 2.5>>
!x = tensor<2x!quant.uniform<i8:f32, 0.05>>
func.func @main(%x: !x, %boxes: !large loc("boxes")) -> !out {
  %0 = "tfl.logistic"(%x) : (!x) -> !small loc("scores")
  %1 = "tfl.quantize"(%0) {qtype = !large} : (!small) -> !large
  %2 = "tfl.concatenation"(%boxes, %1) {axis = 0 : i32, fused_activation_function = "NONE"} : (!large, !large) -> !both
  %3 = "tfl.quantize"(%2) {qtype = !out} : (!both) -> !out
  return %3 : !out
}

// The cause is the op without a kernel, and not the first of the island.
// ISLAND:      cost: float-island at #3 wave (Sin)
// ISLAND-NEXT: wave and 1 more op run in float, between a Dequantize and a Quantize: the converter does not quantize Sin to int8.
// ISLAND:      cost: float-island at #6 late (Tanh)
// ISLAND-NEXT: after the last Dequantize: TFLite has an integer kernel for it

//--- island.mlir
!q = tensor<2x!quant.uniform<i8:f32, 0.05>>
!f = tensor<2xf32>
func.func @main(%x: !q) -> !f {
  %0 = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (!q, !q) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> !f
  %2 = "tfl.abs"(%1) : (!f) -> !f
  %3 = "tfl.sin"(%2) : (!f) -> !f loc("wave")
  %noted = "quantfork.stats"(%3) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!f) -> !f
  %4 = "tfl.quantize"(%noted) {qtype = !q} : (!f) -> !q
  %5 = "tfl.dequantize"(%4) : (!q) -> !f
  %6 = "tfl.tanh"(%5) : (!f) -> !f loc("late")
  return %6 : !f
}

// The op that widens the range is blamed, and not those that hand it on.
// WIDE:      fault: wide-range at #0 masked (Add)
// WIDE-NEXT: in steps of 40. Its constant sets that range.
// WIDE:      Found 1 fault

//--- wide.mlir
!q = tensor<2x!quant.uniform<i8:f32, 0.05>>
!w = tensor<2x!quant.uniform<i8:f32, 40.0:127>>
!row = tensor<1x2x!quant.uniform<i8:f32, 40.0:127>>
!p = tensor<1x2x!quant.uniform<i8:f32, 0.00390625:-128>>
func.func @main(%x: !q) -> !p {
  %mask = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[127, -128]> : tensor<2xi8>} : () -> !w
  %shape = arith.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "tfl.add"(%x, %mask) {fused_activation_function = "NONE"} : (!q, !w) -> !w loc("masked")
  %1 = "tfl.reshape"(%0, %shape) : (!w, tensor<2xi32>) -> !row
  %2 = "tfl.softmax"(%1) {beta = 1.0 : f32} : (!row) -> !p
  return %2 : !p
}

// WEIGHTS:      fault: bias-overflow at #0 wraps
// WEIGHTS-NEXT: can overflow in channel 1
// WEIGHTS:      fault: bias-scale at #2 stale
// WEIGHTS:      fault: few-levels at #3 starved
// WEIGHTS-NEXT: Channel 0 reaches 1.27 {{.*}} only the integers -2 to 2
// WEIGHTS:      harmless: dead-channel at #4 dead
// WEIGHTS-NEXT: 2 of its 3 channels (channels 0, 2)

//--- weights.mlir
!x = tensor<1x4x!quant.uniform<i8:f32, 0.01>>
!y = tensor<1x3x!quant.uniform<i8:f32, 0.02>>
!w = tensor<3x4x!quant.uniform<i8<-127:127>:f32, 0.01>>
!b = tensor<3x!quant.uniform<i32:f32, 0.0001>>
!stale = tensor<3x!quant.uniform<i32:f32, 0.01>>
func.func @main(%x: !x) {
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[127, 50, -60, 70], [90, -80, 70, 60], [-50, 60, 70, 80]]> : tensor<3x4xi8>} : () -> !w
  %few = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[127, 90, -100, 80], [1, -2, 0, 1], [2, 1, -1, 0]]> : tensor<3x4xi8>} : () -> !w
  %zeros = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[0, 0, 0, 0], [127, -80, 70, 60], [-50, 60, 70, 80]]> : tensor<3x4xi8>} : () -> !w
  %over = "tfl.pseudo_qconst"() {qtype = !b, value = dense<[0, 2147480000, 0]> : tensor<3xi32>} : () -> !b
  %near = "tfl.pseudo_qconst"() {qtype = !b, value = dense<2147400000> : tensor<3xi32>} : () -> !b
  %other = "tfl.pseudo_qconst"() {qtype = !stale, value = dense<100> : tensor<3xi32>} : () -> !stale
  %low = "tfl.pseudo_qconst"() {qtype = !b, value = dense<[0, 0, -40000]> : tensor<3xi32>} : () -> !b
  %0 = "tfl.fully_connected"(%x, %w, %over) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("wraps")
  %1 = "tfl.fully_connected"(%x, %w, %near) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("roomy")
  %2 = "tfl.fully_connected"(%x, %w, %other) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !stale) -> !y loc("stale")
  %3 = "tfl.fully_connected"(%x, %few, %low) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("starved")
  %4 = "tfl.fully_connected"(%x, %zeros, %low) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !b) -> !y loc("dead")
  return
}

// REJECTED: fault: rejected at #0 gate
// REJECTED: its result must have scale 0.003906, zero point -128
// REJECTED: fault: rejected at #1 joined
// REJECTED: same scale

//--- rejected.mlir
!a = tensor<2x!quant.uniform<i8:f32, 0.05>>
!b = tensor<2x!quant.uniform<i8:f32, 0.04>>
!c = tensor<4x!quant.uniform<i8:f32, 0.05>>
func.func @main(%x: !a) -> !c {
  %0 = "tfl.logistic"(%x) : (!a) -> !b loc("gate")
  %1 = "tfl.concatenation"(%x, %0) {axis = 0 : i32, fused_activation_function = "NONE"} : (!a, !b) -> !c loc("joined")
  return %1 : !c
}
