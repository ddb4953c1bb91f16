// A mask's huge values hide, in every sum of squares, that the rest are lost.
// RUN: irscope compare %s --pipeline int8 --data random | FileCheck %s
// CHECK: 1. masked's result (#{{[0-9]}} Add)
// CHECK-NEXT: Calibration gives logits's result this range too
// CHECK: Keep in float: {{.*}} --fix float@masked --fix float@logits
// RUN: irscope compare %s --pipeline int8 --data random --fix float@masked --fix float@logits | FileCheck %s --check-prefix=FIXED
// FIXED: SQNR exact
!row = tensor<1x4x4xf32>
func.func @main(%x: !row) -> !row {
  %mask = arith.constant dense<[[0.0, -1.0e4, -1.0e4, -1.0e4], [0.0, 0.0, -1.0e4, -1.0e4], [0.0, 0.0, 0.0, -1.0e4], [0.0, 0.0, 0.0, 0.0]]> : tensor<4x4xf32>
  %logits = "tfl.batch_matmul"(%x, %x) {adj_x = false, adj_y = true} : (!row, !row) -> !row loc("logits")
  %masked = "tfl.add"(%logits, %mask) {fused_activation_function = "NONE"} : (!row, tensor<4x4xf32>) -> !row loc("masked")
  %shares = "tfl.softmax"(%masked) {beta = 1.0 : f32} : (!row) -> !row loc("shares")
  return %shares : !row
}
