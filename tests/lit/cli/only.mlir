// An op with a region, of a dialect that is not linked, is cut out with its callee.
// RUN: irscope convert %s --only outer -o %t.mlir && FileCheck %s < %t.mlir
// RUN: irscope convert %s --only inner -o %t.mlir && FileCheck %s < %t.mlir

// CHECK: func.func @main(
// CHECK: call @half(
// CHECK: func.func private @half(
// CHECK-NOT: @unused
func.func @main(%x: f32) -> f32 {
  %0 = "other.scope"() ({
    %1 = func.call @half(%x) : (f32) -> f32 loc("inner")
    "other.yield"(%1) : (f32) -> ()
  }) : () -> f32 loc("outer")
  return %0 : f32
}
func.func private @half(f32) -> f32
func.func private @unused()
