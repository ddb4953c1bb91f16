// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true activation-number-of-bits=16" --tfl-quantize | FileCheck %s
!x = tensor<1x2xf32>
#unit = {layerStats = dense<[0.0, 1.0]> : tensor<2xf32>}

// The Logistic gets its kernel's scale, 2^-15, and the bias follows it.
// CHECK: %[[BIAS:.*]] = "tfl.pseudo_qconst"() <{qtype = tensor<2xi64>, value = dense<32768>
// CHECK-SAME: scales = array<f32: 3.05175781E-5, 3.05175781E-5>, zero_points = array<i64: 0, 0>
func.func @main(%x: !x) -> !x {
  %w = arith.constant dense<127.0> : tensor<2x2xf32>
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %0 = "quantfork.stats"(%x) <#unit> : (!x) -> !x
  %1 = "tfl.logistic"(%0) : (!x) -> !x
  // CHECK-NEXT: "tfl.fully_connected"(%{{.*}}, %{{.*}}, %[[BIAS]]) {{.*}} : (tensor<1x2x!quant.uniform<i16:f32, 3.0517578125E-5>>
  %2 = "tfl.fully_connected"(%1, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, tensor<2x2xf32>, tensor<2xf32>) -> !x
  %3 = "quantfork.stats"(%2) <#unit> : (!x) -> !x
  return %3 : !x
}
