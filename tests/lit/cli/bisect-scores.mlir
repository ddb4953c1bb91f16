// A saturated Softmax gives the same outputs in all three. Only the last has other scores.
// RUN: rm -rf %t && mkdir %t
// RUN: irscope convert %s -o %t/first.mlir
// RUN: sed 's/dense<\[5.000000e+02, 0.000000e+00\]>/dense<[503.0, 3.0]>/' %t/first.mlir > %t/shifted.mlir
// RUN: sed 's/dense<\[5.000000e+02, 0.000000e+00\]>/dense<[400.0, 0.0]>/' %t/first.mlir > %t/wrong.mlir
// RUN: not diff %t/first.mlir %t/shifted.mlir
// RUN: not irscope bisect %t/first.mlir %t/shifted.mlir %t/wrong.mlir --data random | FileCheck %s
// CHECK: shifted.mlir same results
// CHECK: wrong.mlir changes the results
// CHECK: the result of scores {{.*}} hardly in the outputs.
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %b = arith.constant dense<[500.0, 0.0]> : tensor<2xf32>
  %s = "tfl.add"(%x, %b) {fused_activation_function = "NONE"} : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32> loc("scores")
  %y = "tfl.softmax"(%s) {beta = 1.0 : f32} : (tensor<1x2xf32>) -> tensor<1x2xf32> loc("softmax")
  return %y : tensor<1x2xf32>
}
