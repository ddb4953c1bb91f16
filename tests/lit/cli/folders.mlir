// Written MLIR names the file that was opened, but not its folder.
// RUN: irscope convert %s -o %t.mlir && FileCheck %s < %t.mlir
// RUN: irscope convert %s -o %t.mlirbc
// RUN: irscope-opt %t.mlirbc --mlir-print-debuginfo | FileCheck %s

// CHECK-NOT: lit/cli
// CHECK: loc("folders.mlir":{{[0-9]+}}:{{[0-9]+}})
// CHECK-NOT: lit/cli
// CHECK: "/project/model.py":3:4
// CHECK-NOT: lit/cli
func.func @main(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32 loc("twice"("/project/model.py":3:4))
  return %y : f32
}
