// RUN: irscope-opt %s --tfl-lower-static-tensor-list --explain-refusals --verify-diagnostics | FileCheck %s
!list = tensor<!tf_type.variant>
!row = tensor<3xf32>
!u = tensor<*xf32>
!i = tensor<i32>
!s = tensor<1xi32>

// CHECK-LABEL: func.func @write_and_read
// CHECK: %[[ZEROS:.*]] = "tf.Fill"{{.*}} -> tensor<4x3xf32>
// CHECK: %[[ROWS:.*]] = "tf.XlaDynamicUpdateSlice"(%[[ZEROS]],
// CHECK: %[[ROW:.*]] = "tf.Gather"(%[[ROWS]], %arg1)
// CHECK: return %[[ROW]], %[[ROWS]] : tensor<3xf32>, tensor<4x3xf32>
func.func @write_and_read(%x: !row, %at: !i) -> (!row, tensor<4x3xf32>) {
  %any = arith.constant dense<-1> : !i
  %count = arith.constant dense<4> : !i
  %0 = "tf.TensorListReserve"(%any, %count) : (!i, !i) -> !list
  %1 = "tf.TensorListSetItem"(%0, %at, %x) : (!list, !i, !row) -> !list
  %2 = "tf.TensorListGetItem"(%1, %at, %any) : (!list, !i, !i) -> !row
  %3 = "tf.TensorListStack"(%1, %any) : (!list, !i) -> tensor<4x3xf32>
  return %2, %3 : !row, tensor<4x3xf32>
}

// CHECK-LABEL: func.func @grows
// CHECK: %[[NONE:.*]] = "tf.Fill"{{.*}} -> tensor<0x3xf32>
// CHECK: %[[ONE:.*]] = "tf.ConcatV2"(%[[NONE]],
// CHECK: %[[LONGER:.*]] = "tf.Pad"(%[[ONE]],
// CHECK: %[[ROWS:.*]] = "tf.XlaDynamicUpdateSlice"(%[[LONGER]],
// CHECK: "tf.Gather"(%[[ROWS]], %arg2)
func.func @grows(%x: !row, %at: !i, %picks: !s) -> tensor<1x3xf32> {
  %any = arith.constant dense<-1> : !i
  %0 = "tf.EmptyTensorList"(%any, %any) : (!i, !i) -> !list
  %1 = "tf.TensorListPushBack"(%0, %x) : (!list, !row) -> !list
  %2 = "tf.TensorListSetItem"(%1, %at, %x) {resize_if_index_out_of_bounds = true} : (!list, !i, !row) -> !list
  %3 = "tf.TensorListGather"(%2, %picks, %any) : (!list, !s, !i) -> tensor<1x3xf32>
  return %3 : tensor<1x3xf32>
}

func.func @refusals(%rows: tensor<2x3x?xf32>, %x: !row, %other: tensor<5xf32>, %open: tensor<?xf32>, %u: !u, %i: !i) -> (!list, !u) {
  // expected-remark @+1 {{the list also passes through}}
  %0 = "tf.TensorListReserve"(%i, %i) : (!i, !i) -> !list
  // expected-remark @+1 {{its tensors are joined, and a size after their first is not fixed}}
  %1 = "tf.TensorListFromTensor"(%rows, %i) : (tensor<2x3x?xf32>, !i) -> !list
  %2:2 = "tf.TensorListConcatV2"(%1, %i, %i) : (!list, !i, !i) -> (!u, tensor<?xi64>)
  // expected-remark @+1 {{differ in shape or type}}
  %3 = "tf.TensorListReserve"(%i, %i) : (!i, !i) -> !list
  %4 = "tf.TensorListSetItem"(%3, %i, %x) : (!list, !i, !row) -> !list
  %5 = "tf.TensorListSetItem"(%4, %i, %other) : (!list, !i, tensor<5xf32>) -> !list
  // expected-remark @+1 {{does not hold numbers of a known rank}}
  %6 = "tf.TensorListFromTensor"(%u, %i) : (!u, !i) -> !list
  // expected-remark @+1 {{may be read from the list before its size is known}}
  %7 = "tf.TensorListReserve"(%i, %i) : (!i, !i) -> !list
  %8 = "tf.TensorListSetItem"(%7, %i, %open) : (!list, !i, tensor<?xf32>) -> !list
  %9 = "tf.TensorListGetItem"(%8, %i, %i) : (!list, !i, !i) -> !u
  return %0, %9 : !list, !u
}
