// RUN: irscope-opt %s --split-by-axis --explain-refusals --verify-diagnostics | FileCheck %s
!t = tensor<2x1x3x1x2x2xf32>
!six = tensor<6xi32>
!two = tensor<2xi32>

// CHECK-LABEL: func.func @slice
// CHECK: "tf.StridedSlice"{{.*}} : (tensor<2x3x4xf32>, {{.*}}) -> tensor<2x2x4xf32>
// CHECK: "tf.Reshape"{{.*}} -> tensor<2x1x2x1x2x2xf32>
func.func @slice(%x: !t, %computed: !six) -> (tensor<2x1x2x1x2x2xf32>, tensor<*xf32>) {
  %ones = arith.constant dense<1> : !six
  %0 = "tf.StridedSlice"(%x, %ones, %ones, %ones) {begin_mask = 59, end_mask = 63} : (!t, !six, !six, !six) -> tensor<2x1x2x1x2x2xf32>
  // expected-remark @+1 {{TFLite 2.19 slices at most 5 axes}}
  %1 = "tf.StridedSlice"(%x, %computed, %ones, %ones) : (!t, !six, !six, !six) -> tensor<*xf32>
  return %0, %1 : tensor<2x1x2x1x2x2xf32>, tensor<*xf32>
}

// CHECK-LABEL: func.func @plain_slice
// CHECK: "tf.StridedSlice"{{.*}} : (tensor<2x3x4xf32>, {{.*}}) -> tensor<2x1x4xf32>
// CHECK: "tf.Reshape"{{.*}} -> tensor<2x1x1x1x2x2xf32>
func.func @plain_slice(%x: !t) -> tensor<2x1x1x1x2x2xf32> {
  %begin = arith.constant dense<[0, 0, 1, 0, 0, 0]> : !six
  %size = arith.constant dense<[-1, -1, 1, -1, -1, -1]> : !six
  %0 = "tf.Slice"(%x, %begin, %size) : (!t, !six, !six) -> tensor<2x1x1x1x2x2xf32>
  return %0 : tensor<2x1x1x1x2x2xf32>
}

// x[i, None, ..., None, j:, None], with i and j computed.
// CHECK-LABEL: func.func @new_axes
// CHECK: "tf.StridedSlice"{{.*}}ellipsis_mask = 2{{.*}}end_mask = 4{{.*}}shrink_axis_mask = 1{{.*}} : (tensor<2x?x?x5xf32>, tensor<3xi32>,
// CHECK-COUNT-3: "tf.ExpandDims"
// CHECK-SAME: -> tensor<1x?x?x1x?x1xf32>
func.func @new_axes(%x: tensor<2x?x?x5xf32>, %computed: !six) -> tensor<1x?x?x1x?x1xf32> {
  %ones = arith.constant dense<1> : !six
  %0 = "tf.StridedSlice"(%x, %computed, %ones, %ones) {ellipsis_mask = 4, end_mask = 16, new_axis_mask = 42, shrink_axis_mask = 1} : (tensor<2x?x?x5xf32>, !six, !six, !six) -> tensor<1x?x?x1x?x1xf32>
  return %0 : tensor<1x?x?x1x?x1xf32>
}

// CHECK-LABEL: func.func @reverse
// CHECK-COUNT-2: "tf.ReverseV2"{{.*}}tensor<1xi32>
// CHECK-NEXT: "tf.ReverseV2"{{.*}}tensor<2xi32>
func.func @reverse(%x: !t) -> !t {
  %apart = arith.constant dense<[0, -1]> : !two
  %neighbours = arith.constant dense<[-1, 4]> : !two
  %0 = "tf.ReverseV2"(%x, %apart) : (!t, !two) -> !t
  %1 = "tf.ReverseV2"(%0, %neighbours) : (!t, !two) -> !t
  return %1 : !t
}
