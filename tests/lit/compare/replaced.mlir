// An op of another kind and name is paired through its reader.
// RUN: rm -rf %t && mkdir %t
// RUN: sed 's/tfl.abs/tfl.neg/; s/"size"/"other"/' %s > %t/other.mlir
// RUN: irscope compare %s %t/other.mlir --data random | FileCheck %s
// CHECK: 1. other's result
// CHECK-NEXT: The difference begins here. From the same inputs, it agrees with size's result
// CHECK-NOT: {{^}}2.
func.func @main(%x: tensor<1x8xf32>) -> tensor<1x8xf32> {
  %a = "tfl.sin"(%x) : (tensor<1x8xf32>) -> tensor<1x8xf32> loc("first")
  %b = "tfl.abs"(%a) : (tensor<1x8xf32>) -> tensor<1x8xf32> loc("size")
  %c = "tfl.exp"(%b) : (tensor<1x8xf32>) -> tensor<1x8xf32> loc("last")
  return %c : tensor<1x8xf32>
}
