// RUN: irscope-opt %s --move-before-reshape --explain-refusals --verify-diagnostics | FileCheck %s
!rows = tensor<3x4xf32>
!heads = tensor<3x2x2xf32>
!w = tensor<4x4xf32>
#none = {fused_activation_function = "NONE"}
#dense = {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}

// CHECK-LABEL: @bias_for_each_head
// CHECK: %[[C:.*]] = arith.constant dense<[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00]>
// CHECK-NEXT: %[[DENSE:.*]] = "tfl.fully_connected"
// CHECK-NEXT: %[[SUM:.*]] = tfl.add(%[[DENSE]], %[[C]])
// CHECK-NEXT: %[[R:.*]] = "tfl.reshape"(%[[SUM]],
// CHECK-NEXT: return %[[R]]
func.func @bias_for_each_head(%x: !rows, %w: !w, %b: none, %shape: tensor<3xi32>) -> !heads {
  %c = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!rows, !w, none) -> !rows
  %1 = "tfl.reshape"(%0, %shape) : (!rows, tensor<3xi32>) -> !heads
  %2 = "tfl.add"(%1, %c) <#none> : (!heads, tensor<2x2xf32>) -> !heads
  return %2 : !heads
}

func.func @refusals(%x: !rows, %w: !w, %b: none, %shape: tensor<3xi32>) -> (!heads, tensor<*xf32>) {
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!rows, !w, none) -> !rows
  %1 = "tfl.reshape"(%0, %shape) : (!rows, tensor<3xi32>) -> !heads
  // expected-remark @+1 {{its constant does not line up with the FullyConnected's channels}}
  %2 = "tfl.add"(%1, %c) <#none> : (!heads, tensor<2xf32>) -> !heads
  %3 = "tfl.fully_connected"(%x, %w, %b) <#dense> : (!rows, !w, none) -> !rows
  %4 = "tfl.reshape"(%3, %shape) : (!rows, tensor<3xi32>) -> !heads
  // expected-remark @+1 {{it also changes the tensor's shape}}
  %5 = "tfl.relu"(%4) : (!heads) -> tensor<*xf32>
  return %2, %5 : !heads, tensor<*xf32>
}
