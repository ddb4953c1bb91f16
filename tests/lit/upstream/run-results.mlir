// RUN: irscope run %s | FileCheck %s
// RUN: irscope run %s --json | FileCheck %s --check-prefix=JSON
// RUN: irscope run %s --signature lowered | FileCheck %s --check-prefix=LOWERED
// RUN: irscope run %s --signature sparse | FileCheck %s --check-prefix=SPARSE
// RUN: irscope run %s --signature tosa | FileCheck %s --check-prefix=TOSA
// RUN: irscope run %s --signature compound | FileCheck %s --check-prefix=COMPOUND
// RUN: irscope run %s --signature threaded | FileCheck %s --check-prefix=THREADED

// CHECK:      hello
// CHECK-NEXT: @main returned -3
// CHECK-NEXT: @main returned 0.5
// CHECK-NEXT: @main returned ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
// CHECK-NEXT: @main returned ( 1.5, -2 )
// JSON:      "entry": "main",
// JSON-NEXT: "output": "hello\n",
// JSON-NEXT: "results": [
// JSON-NEXT: "-3",
func.func @main() -> (i32, f64, tensor<2x3xi8>, complex<f32>) {
  vector.print str "hello\n"
  %0 = arith.constant -3 : i32
  %1 = arith.constant 0.5 : f64
  %2 = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %3 = complex.constant [1.5 : f32, -2.0 : f32] : complex<f32>
  return %0, %1, %2, %3 : i32, f64, tensor<2x3xi8>, complex<f32>
}

// LOWERED: @lowered returned 7
llvm.func @lowered() -> i64 {
  %0 = llvm.mlir.constant(7 : i64) : i64
  llvm.return %0 : i64
}

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// SPARSE: nse = 2
// SPARSE: values : ( 5, 7 )
func.func @sparse() -> tensor<2x2xf64, #csr> {
  %0 = arith.constant dense<[[0.0, 5.0], [7.0, 0.0]]> : tensor<2x2xf64>
  %1 = sparse_tensor.convert %0 : tensor<2x2xf64> to tensor<2x2xf64, #csr>
  return %1 : tensor<2x2xf64, #csr>
}

// TOSA: @tosa returned ( 2, 4 )
func.func @tosa() -> tensor<2xf32> {
  %0 = "tosa.const"() {values = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %1 = tosa.add %0, %0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// COMPOUND: @compound returned ( ( ( ( 0.5 ), ( 0.268941 ) ), ( ( 0.5 ), ( 0.731059 ) ) ) )
func.func @compound() -> tensor<1x2x2x1xf32> {
  %0 = arith.constant dense<[[1.0, 1.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %1 = tensor.empty() : tensor<2x2xf32>
  %2 = linalg.softmax dimension(1) ins(%0 : tensor<2x2xf32>) outs(%1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = tensor.empty() : tensor<1x2x2x1xf32>
  %4 = linalg.pack %2 inner_dims_pos = [0, 1] inner_tiles = [2, 1] into %3 : tensor<2x2xf32> -> tensor<1x2x2x1xf32>
  return %4 : tensor<1x2x2x1xf32>
}

// THREADED: @threaded returned 2.5
func.func @threaded() -> f32 {
  %token, %value = async.execute -> !async.value<f32> {
    %0 = arith.constant 2.5 : f32
    async.yield %0 : f32
  }
  %1 = async.await %value : !async.value<f32>
  return %1 : f32
}
