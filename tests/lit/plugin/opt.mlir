// RUN: irscope-opt %{load} %s --demo-simplify --split-input-file --verify-diagnostics | FileCheck %s
// RUN: irscope-opt %{load} %{load} %s --pass-pipeline='builtin.module(func.func(demo-simplify))' \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @merges
// CHECK-NEXT: %[[ONE:.*]] = demo.scale %arg0 by 6.0
// CHECK-NEXT: return %[[ONE]]
func.func @merges(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = demo.scale %x by 2.0 : tensor<4xf32>
  %b = demo.scale %a by 3.0 : tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

func.func @negative(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{needs a positive factor}}
  %a = demo.scale %x by -2.0 : tensor<4xf32>
  return %a : tensor<4xf32>
}
