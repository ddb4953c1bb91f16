// RUN: irscope-opt %s --canonicalize=test-convergence | FileCheck %s
// RUN: irscope-opt %s --tfl-canonicalize --explain-refusals --verify-diagnostics | FileCheck %s
!t = tensor<2x3xf32>
!long = tensor<2xi64>

// CHECK-LABEL: @zero_bias
// CHECK: "tfl.fully_connected"{{.*}}, none) ->
func.func @zero_bias(%x: !t) -> tensor<2x2xf32> {
  %bias = arith.constant dense<0.0> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %x, %bias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !t, tensor<2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @empty_parts
// CHECK-NEXT: %[[CLAMPED:.*]] = "tfl.concatenation"(%arg0) <{{.*}}RELU
// CHECK-NEXT: return %arg0, %[[CLAMPED]]
func.func @empty_parts(%x: !t, %empty: tensor<0x3xf32>) -> (!t, !t) {
  %0 = "tfl.concatenation"(%empty, %x) {axis = 0 : i32, fused_activation_function = "NONE"} : (tensor<0x3xf32>, !t) -> !t
  %1 = "tfl.concatenation"(%empty, %x) {axis = 0 : i32, fused_activation_function = "RELU"} : (tensor<0x3xf32>, !t) -> !t
  return %0, %1 : !t, !t
}

// CHECK-LABEL: @indices
// CHECK: "tfl.slice"{{.*}}tensor<2xi32>, tensor<2xi32>)
// CHECK: "tfl.slice"{{.*}}tensor<2xi64>, tensor<2xi64>)
// CHECK: "tfl.slice"{{.*}}tensor<2xi64>, tensor<2xi64>)
func.func @indices(%x: tensor<?x?xf32>, %size: !long) -> (!t, !t, !t) {
  %small = arith.constant dense<[2, 3]> : !long
  %large = arith.constant dense<[4294967296, 0]> : !long
  %0 = "tfl.slice"(%x, %small, %small) : (tensor<?x?xf32>, !long, !long) -> !t
  %1 = "tfl.slice"(%x, %small, %size) : (tensor<?x?xf32>, !long, !long) -> !t
  // expected-remark @+1 {{needs more than 32 bits}}
  %2 = "tfl.slice"(%x, %large, %small) : (tensor<?x?xf32>, !long, !long) -> !t
  return %0, %1, %2 : !t, !t, !t
}

// CHECK-LABEL: @added_axes
// CHECK-DAG: %[[SHAPE:.*]] = arith.constant dense<[1, 2, 1, 3]> : tensor<4xi32>
// CHECK: %[[RESULT:.*]] = "tfl.reshape"(%arg0, %[[SHAPE]])
// CHECK-NEXT: return %[[RESULT]]
func.func @added_axes(%x: !t) -> tensor<1x2x1x3xf32> {
  %shape = arith.constant dense<[1, 2, 1, 3]> : tensor<4xi64>
  %0 = "tfl.pack"(%x) {axis = 1 : i32, values_count = 1 : i32} : (!t) -> tensor<2x1x3xf32>
  %1 = "tfl.broadcast_to"(%0, %shape) : (tensor<2x1x3xf32>, tensor<4xi64>) -> tensor<1x2x1x3xf32>
  return %1 : tensor<1x2x1x3xf32>
}

// CHECK-LABEL: @misdeclared_pack
// CHECK: tfl.pack
func.func @misdeclared_pack(%x: !t) -> tensor<1x7xf32> {
  // expected-remark @+1 {{does not follow from its input's}}
  %0 = "tfl.pack"(%x) {axis = 0 : i32, values_count = 1 : i32} : (!t) -> tensor<1x7xf32>
  return %0 : tensor<1x7xf32>
}

// CHECK-LABEL: @many_axes
// CHECK: %[[ORDER:.*]] = arith.constant dense<[2, 0, 1]>
// CHECK: "tfl.transpose"(%{{.*}}, %[[ORDER]]) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<4x2x3xf32>
func.func @many_axes(%x: tensor<1x2x1x3x1x1x4xf32>) -> tensor<4x1x2x1x1x3x1xf32> {
  %order = arith.constant dense<[-1, 0, 1, 2, 4, 3, 5]> : tensor<7xi32>
  %0 = "tfl.transpose"(%x, %order) : (tensor<1x2x1x3x1x1x4xf32>, tensor<7xi32>) -> tensor<4x1x2x1x1x3x1xf32>
  return %0 : tensor<4x1x2x1x1x3x1xf32>
}

// The step never changes, and nothing reads the last value.
// CHECK-LABEL: @loop
// CHECK: %[[LOOP:.*]] = "tfl.while"(%arg0)
// CHECK: tfl.less(%{{.*}}, %arg1)
// CHECK: tfl.add %{{.*}}, %arg1
// CHECK: return %[[LOOP]], %arg1
func.func @loop(%start: tensor<i32>, %step: tensor<i32>, %spare: !t) -> (tensor<i32>, tensor<i32>) {
  %0:3 = "tfl.while"(%start, %step, %spare) ({
  ^bb0(%count: tensor<i32>, %by: tensor<i32>, %unread: !t):
    %more = "tfl.less"(%count, %by) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%count: tensor<i32>, %by: tensor<i32>, %unread: !t):
    %next = tfl.add %count, %by {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%next, %by, %spare) : (tensor<i32>, tensor<i32>, !t) -> ()
  }) : (tensor<i32>, tensor<i32>, !t) -> (tensor<i32>, tensor<i32>, !t)
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: func.func @div_of_six_axes
// CHECK: %[[WIDE:.*]] = "tfl.broadcast_to"(%arg1, {{.*}} -> tensor<2x2x2x2x2x3xf32>
// CHECK-NEXT: tfl.div %arg0, %[[WIDE]]
// CHECK: "tfl.broadcast_args"
// CHECK-COUNT-2: "tfl.broadcast_to"{{.*}} -> tensor<?x1x1x1x2x3xf32>
// CHECK-NEXT: tfl.div
func.func @div_of_six_axes(%x: tensor<2x2x2x2x2x3xf32>, %y: !t, %open: tensor<?x1x1x1x1x1xf32>) -> (tensor<2x2x2x2x2x3xf32>, tensor<?x1x1x1x2x3xf32>) {
  %0 = "tfl.div"(%x, %y) {fused_activation_function = "NONE"} : (tensor<2x2x2x2x2x3xf32>, !t) -> tensor<2x2x2x2x2x3xf32>
  %1 = "tfl.div"(%open, %y) {fused_activation_function = "NONE"} : (tensor<?x1x1x1x1x1xf32>, !t) -> tensor<?x1x1x1x2x3xf32>
  return %0, %1 : tensor<2x2x2x2x2x3xf32>, tensor<?x1x1x1x2x3xf32>
}
