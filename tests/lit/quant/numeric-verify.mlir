// RUN: irscope-opt %s --tfl-quantize="numeric-verify=true error-tolerance=2" | FileCheck %s --check-prefix=EACH
// RUN: irscope-opt %s --tfl-quantize="numeric-verify=true whole-model-verify=true" | FileCheck %s --check-prefix=WHOLE
!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>

// EACH: %[[FLOAT:.*]] = "tfl.relu"
// EACH: %[[INTEGERS:.*]] = "tfl.relu"(%arg0)
// EACH: "tfl.NumericVerify"(%[[INTEGERS]], %[[FLOAT]]) <{log_if_failed = false, tolerance = 2.0
// EACH: %[[ROUNDED:.*]] = "tfl.dequantize"(%[[INTEGERS]])
// EACH: "tfl.sin"(%[[ROUNDED]])
// EACH-NOT: "tfl.sin"

// WHOLE: %[[RELU:.*]] = "tfl.relu"{{.*}}f32>
// WHOLE: %[[SIN:.*]] = "tfl.sin"(%[[RELU]])
// WHOLE: "tfl.sin"
// WHOLE: %[[ABS:.*]] = "tfl.abs"(%[[SIN]])
// WHOLE: "tfl.NumericVerify"(%{{.*}}, %[[ABS]])
// WHOLE: return %[[ABS]]
func.func @main(%x: !q) -> !f {
  %0 = "tfl.dequantize"(%x) : (!q) -> !f
  %1 = "tfl.relu"(%0) : (!f) -> !f
  %2 = "tfl.quantize"(%1) {qtype = !q} : (!f) -> !q
  %3 = "tfl.dequantize"(%2) : (!q) -> !f
  %4 = "tfl.sin"(%3) : (!f) -> !f
  %5 = "tfl.quantize"(%4) {qtype = !q} : (!f) -> !q
  %6 = "tfl.dequantize"(%5) : (!q) -> !f
  %7 = "tfl.abs"(%6) : (!f) -> !f
  %8 = "tfl.quantize"(%7) {qtype = !q} : (!f) -> !q
  %9 = "tfl.dequantize"(%8) : (!q) -> !f
  return %9 : !f
}
