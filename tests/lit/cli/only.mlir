// An unknown op with a region, or an op in it, is cut out with the function that it names.
// RUN: irscope convert %s --only outer -o %t.mlir && FileCheck %s < %t.mlir
// RUN: irscope convert %s --only inner -o %t.mlir && FileCheck %s < %t.mlir

// CHECK: func.func @main(
// CHECK: function = @half
// CHECK: func.func private @half(
// CHECK-NOT: @unused
func.func @main(%x: f32) -> f32 {
  %0 = "other.scope"() ({
    %1 = "other.apply"(%x) {function = @half} : (f32) -> f32 loc("inner")
    "other.yield"(%1) : (f32) -> ()
  }) : () -> f32 loc("outer")
  return %0 : f32
}
func.func private @half(f32) -> f32
func.func private @unused()
