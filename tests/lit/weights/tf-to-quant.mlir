// RUN: irscope-opt %s --tf-to-quant --explain-refusals --verify-diagnostics | FileCheck %s
!t = tensor<2xf32>
!s = tensor<f32>

// CHECK-LABEL: func.func @weights
// CHECK-NEXT: "tf.Const"() <{value = dense<[2.000000e+00, 4.100000e+02]>
// CHECK-NEXT: "quantfork.qcast"{{.*}}!quant.uniform<i8:f32, 2.000000e+00:-78>
// CHECK-NEXT: "quantfork.dcast"
func.func @weights() -> !t {
  %w = arith.constant dense<[2.4, 999.0]> : !t
  %min = arith.constant dense<-100.0> : !s
  %max = arith.constant dense<410.0> : !s
  %read = "tf.Identity"(%max) : (!s) -> !s
  %y = "tf.FakeQuantWithMinMaxVars"(%w, %min, %read) : (!t, !s, !s) -> !t
  return %y : !t
}

// CHECK-LABEL: func.func @open_range
// CHECK-NOT: qcast
func.func @open_range(%x: !t, %min: !s, %max: !s) -> !t {
  // expected-remark @+1 {{its range is computed at run time}}
  %y = "tf.FakeQuantWithMinMaxVars"(%x, %min, %max) : (!t, !s, !s) -> !t
  return %y : !t
}
