// RUN: irscope steps %s --pipeline cse,sparsifier | FileCheck %s -DLAST=%if mlir-22 %{21%} %else %{27%}
// CHECK:      1 cse
// CHECK-NEXT: 2 linalg-generalize-named-ops
// CHECK:      4 sparsification-and-bufferization
// CHECK:      [[LAST]] reconcile-unrealized-casts

// Pass by pass, it gives what the whole pipeline gives. That includes settings
// which no option of its passes shows, such as the runtime library.
// RUN: irscope convert %s --pipeline sparsifier -o %t.mlir
// RUN: irscope-opt %s --sparsifier -o %t.whole
// RUN: irscope-opt %t.mlir | diff - %t.whole
// RUN: grep newSparseTensor %t.whole
// RUN: irscope convert %s --pipeline 'sparsifier{enable-runtime-library=false}' -o %t.mlir
// RUN: irscope-opt %s --sparsifier=enable-runtime-library=false -o %t.whole
// RUN: irscope-opt %t.mlir | diff - %t.whole
// RUN: not grep newSparseTensor %t.whole

// An option of one step leaves those settings alone.
// RUN: irscope convert %s --pipeline sparsifier --set 3.vl=4 --step 3 -o %t.mlir
// RUN: FileCheck %s --check-prefix=SET < %t.mlir
// SET: newSparseTensor
// SET: vector<4xf32>

// RUN: irscope steps %s --pipeline sparsifier --disable canonicalize | FileCheck %s --check-prefix=OFF
// OFF: 5 canonicalize {{.*}} switched off

// Under a nested manager, it reaches the inner module alone, and there is none.
// RUN: irscope steps %s --pipeline 'builtin.module(builtin.module(sparsifier))' | not grep changed

// Every state between two of its passes runs.
// RUN: irscope run %s | FileCheck %s --check-prefix=SUM
// RUN: irscope run %s --pipeline sparsifier --step 3 | FileCheck %s --check-prefix=SUM
// RUN: irscope run %s --pipeline sparsifier --step 12 | FileCheck %s --check-prefix=SUM
// RUN: irscope run %s --pipeline sparsifier --step 19 | FileCheck %s --check-prefix=SUM
// RUN: irscope run %s --pipeline 'sparsifier{enable-runtime-library=false}' --step 3 | FileCheck %s --check-prefix=SUM
// RUN: irscope run %s --pipeline sparsifier | FileCheck %s --check-prefix=SUM
// SUM: @main returned 29

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>

func.func @main() -> f32 {
  %a = arith.constant dense<[0.0, 2.0, 0.0, 5.0]> : tensor<4xf32>
  %s = sparse_tensor.convert %a : tensor<4xf32> to tensor<4xf32, #sparse>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %dot = linalg.dot ins(%s, %a : tensor<4xf32, #sparse>, tensor<4xf32>)
                    outs(%zero : tensor<f32>) -> tensor<f32>
  %result = tensor.extract %dot[] : tensor<f32>
  return %result : f32
}
