// RUN: irscope-opt %s --tfl-optimize | FileCheck %s
// Less common spellings of what the other tests fuse.
!t = tensor<2x4xf32>
!flat = tensor<2xf32>
!column = tensor<2x1xf32>
!open = tensor<2x?x1xf32>
!one = tensor<1xi32>
!two = tensor<2xi32>
#none = {fused_activation_function = "NONE"}

// CHECK-LABEL: func.func @epsilon_after_root
// CHECK-NEXT: "tfl.l2_normalization"(%arg0)
func.func @epsilon_after_root(%x: !t) -> !t {
  %last = arith.constant dense<1> : !one
  %shape = arith.constant dense<[2, 1]> : !two
  %epsilon = arith.constant dense<1.0e-7> : tensor<f32>
  %0 = "tfl.mul"(%x, %x) <#none> : (!t, !t) -> !t
  %1 = "tfl.sum"(%0, %last) {keep_dims = false} : (!t, !one) -> !flat
  %2 = "tfl.sqrt"(%1) : (!flat) -> !flat
  %3 = "tfl.maximum"(%2, %epsilon) : (!flat, tensor<f32>) -> !flat
  %4 = "tfl.reshape"(%3, %shape) : (!flat, !two) -> !column
  %5 = "tfl.div"(%x, %4) <#none> : (!t, !column) -> !t
  return %5 : !t
}

// CHECK-LABEL: func.func @reshape_after_log
// CHECK-NEXT: "tfl.log_softmax"(%arg0)
func.func @reshape_after_log(%x: !t) -> !t {
  %last = arith.constant dense<1> : !one
  %shape = arith.constant dense<[2, 1]> : !two
  %0 = "tfl.exp"(%x) : (!t) -> !t
  %1 = "tfl.sum"(%0, %last) {keep_dims = false} : (!t, !one) -> !flat
  %2 = "tfl.log"(%1) : (!flat) -> !flat
  %3 = "tfl.reshape"(%2, %shape) : (!flat, !two) -> !column
  %4 = "tfl.sub"(%x, %3) <#none> : (!t, !column) -> !t
  return %4 : !t
}

// CHECK-LABEL: func.func @bounds_as_one_row
// CHECK: "tfl.maximum"{{.*}} : (tensor<2x4xf32>, tensor<4xf32>)
// CHECK-NEXT: "tfl.reshape"
func.func @bounds_as_one_row(%x: !t, %w: tensor<4x4xf32>, %b: none) -> tensor<2x2x2xf32> {
  %shape = arith.constant dense<2> : tensor<3xi32>
  %bounds = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, tensor<4x4xf32>, none) -> !t
  %1 = "tfl.reshape"(%0, %shape) : (!t, tensor<3xi32>) -> tensor<2x2x2xf32>
  %2 = "tfl.maximum"(%1, %bounds) : (tensor<2x2x2xf32>, tensor<2x2xf32>) -> tensor<2x2x2xf32>
  return %2 : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @idle_with_an_open_size
// CHECK-NEXT: return %arg0
func.func @idle_with_an_open_size(%x: !open) -> !open {
  %last = arith.constant dense<-1> : !one
  %rows = arith.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %0 = "tfl.sum"(%x, %last) {keep_dims = true} : (!open, !one) -> !open
  %1 = "tfl.gather_nd"(%0, %rows) : (!open, tensor<2x1xi32>) -> !open
  %2 = "tfl.zeros_like"(%1) : (!open) -> !open
  %3 = "tfl.add"(%1, %2) <#none> : (!open, !open) -> !open
  return %3 : !open
}

// The open axis spans the same values before and after only in the first pair.
// CHECK-LABEL: func.func @reshapes_of_an_open_batch
// CHECK: tfl.mul %arg0, %arg1
// CHECK-NEXT: "tfl.reshape"
// CHECK-COUNT-2: "tfl.reshape"
// CHECK-NEXT: tfl.mul
func.func @reshapes_of_an_open_batch(%x: tensor<?x2x2xf32>, %y: tensor<?x2x2xf32>, %shape: !two) -> (tensor<?x4xf32>, tensor<?x1xf32>) {
  %rows = arith.constant dense<[-1, 4]> : !two
  %0 = "tfl.reshape"(%x, %rows) : (tensor<?x2x2xf32>, !two) -> tensor<?x4xf32>
  %1 = "tfl.reshape"(%y, %rows) : (tensor<?x2x2xf32>, !two) -> tensor<?x4xf32>
  %2 = "tfl.mul"(%0, %1) <#none> : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %3 = "tfl.reshape"(%x, %shape) : (tensor<?x2x2xf32>, !two) -> tensor<?x1xf32>
  %4 = "tfl.reshape"(%y, %shape) : (tensor<?x2x2xf32>, !two) -> tensor<?x1xf32>
  %5 = "tfl.mul"(%3, %4) <#none> : (tensor<?x1xf32>, tensor<?x1xf32>) -> tensor<?x1xf32>
  return %2, %5 : tensor<?x4xf32>, tensor<?x1xf32>
}
