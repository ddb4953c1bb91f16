// RUN: irscope-opt %s --tfl-post-quantize="emit-quant-adaptor-ops=true enable-no-side-effect=Pure=true,Other=false" --explain-refusals --verify-diagnostics | FileCheck %s
!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
!coarse = tensor<2x!quant.uniform<i8:f32, 2.0>>
!positive = tensor<2x!quant.uniform<i8:f32, 0.5:-128>>
!unsigned = tensor<2x!quant.uniform<u8:f32, 0.5:128>>
#none = {fused_activation_function = "NONE"}

// CHECK-LABEL: @absorbs
// CHECK-NEXT: %[[SUM:.*]] = tfl.add{{.*}} -> tensor<2x!quant.uniform<i8:f32, 2.0
// CHECK-NEXT: return %[[SUM]]
func.func @absorbs(%x: !q) -> !coarse {
  %0 = "tfl.add"(%x, %x) <#none> : (!q, !q) -> !q
  %1 = "tfl.quantize"(%0) {qtype = !coarse} : (!q) -> !coarse
  return %1 : !coarse
}

func.func @refusals(%x: !q) -> (!coarse, !q, !coarse, !unsigned, !coarse) {
  %0 = "tfl.maximum"(%x, %x) : (!q, !q) -> !q
  // expected-remark @+1 {{is not free to choose its result's scale}}
  %1 = "tfl.quantize"(%0) {qtype = !coarse} : (!q) -> !coarse
  %2 = "tfl.add"(%x, %x) <#none> : (!q, !q) -> !q
  // expected-remark @+1 {{is also read with scale 0.5}}
  %3 = "tfl.quantize"(%2) {qtype = !coarse} : (!q) -> !coarse
  %4 = "tfl.add"(%x, %x) <#none> : (!q, !q) -> !q
  // expected-remark @+1 {{cannot write uint8}}
  %5 = "tfl.quantize"(%4) {qtype = !unsigned} : (!q) -> !unsigned
  %6 = "tfl.add"(%x, %x) <#none> : (!q, !q) -> !positive
  // expected-remark @+1 {{cuts off negative values}}
  %7 = "tfl.quantize"(%6) {qtype = !coarse} : (!positive) -> !coarse
  return %1, %2, %3, %5, %7 : !coarse, !q, !coarse, !unsigned, !coarse
}

// CHECK-LABEL: @unread
// CHECK-NEXT: arith.constant dense<1.500000e+00>
// CHECK-NEXT: custom_code = "Other"
// CHECK-NEXT: return
func.func @unread(%x: !f) {
  %c = "tfl.pseudo_qconst"() {qtype = !q, value = dense<3> : tensor<2xi8>, volatile} : () -> !q
  %real = "tfl.dequantize"(%c) : (!q) -> !f
  %0 = "tfl.custom"(%x) {custom_code = "Pure", custom_option = #tfl<const_bytes : "0x">} : (!f) -> !f
  %1 = "tfl.custom"(%real) {custom_code = "Other", custom_option = #tfl<const_bytes : "0x">} : (!f) -> !f
  return
}
