// RUN: irscope-opt %s --expand-compound --explain-refusals --verify-diagnostics | FileCheck %s
!t = tensor<3x4xf32>
!u = tensor<*xf32>
!i = tensor<i32>
!v = tensor<2xi32>

// CHECK-LABEL: func.func @finite
// CHECK: %[[SIZE:.*]] = "tf.Abs"(%arg0)
// CHECK: %[[LARGEST:.*]] = arith.constant dense<3.40282347E+38>
// CHECK: "tf.LessEqual"(%[[SIZE]], %[[LARGEST]])
func.func @finite(%x: !t) -> tensor<3x4xi1> {
  %0 = "tf.IsFinite"(%x) : (!t) -> tensor<3x4xi1>
  return %0 : tensor<3x4xi1>
}

// CHECK-LABEL: func.func @roll
// CHECK: %[[TAIL:.*]] = "tf.Slice"{{.*}} -> tensor<3x3xf32>
// CHECK: %[[HEAD:.*]] = "tf.Slice"{{.*}} -> tensor<3x1xf32>
// CHECK: "tf.ConcatV2"(%[[TAIL]], %[[HEAD]],
func.func @roll(%x: !t) -> !t {
  %back = arith.constant dense<-1> : !i
  %0 = "tf.Roll"(%x, %back, %back) : (!t, !i, !i) -> !t
  return %0 : !t
}

// CHECK-LABEL: func.func @only_unsigned_sums
// CHECK-COUNT-2: "tf.Cast"{{.*}} -> tensor<i32>
// CHECK-NEXT: "tf.AddV2"
// CHECK-NEXT: "tf.Cast"{{.*}} -> tensor<ui32>
// CHECK-NEXT: "tf.AddV2"(%arg1, %arg1)
func.func @only_unsigned_sums(%x: tensor<ui32>, %i: !i) -> (tensor<ui32>, !i) {
  %0 = "tf.AddV2"(%x, %x) : (tensor<ui32>, tensor<ui32>) -> tensor<ui32>
  %1 = "tf.AddV2"(%i, %i) : (!i, !i) -> !i
  return %0, %1 : tensor<ui32>, !i
}

func.func @refusals(%x: !t, %u: !u, %open: tensor<?xf32>, %i: !i, %v: !v) {
  %zero = arith.constant dense<0> : !i
  %gaps = arith.constant dense<[0, 2]> : !v
  // expected-remark @+1 {{cannot spell it out for f32 values}}
  %0 = "tf.TruncateDiv"(%x, %x) : (!t, !t) -> !t
  // expected-remark @+1 {{its shifts or axes are computed at run time}}
  %1 = "tf.Roll"(%x, %i, %zero) : (!t, !i, !i) -> !t
  // expected-remark @+1 {{the size of an axis that it rolls is not fixed}}
  %2 = "tf.Roll"(%open, %zero, %zero) : (tensor<?xf32>, !i, !i) -> !u
  // expected-remark @+1 {{its numbers of diagonals are computed at run time}}
  %3 = "tf.MatrixBandPart"(%x, %i, %i) : (!t, !i, !i) -> !t
  // expected-remark @+1 {{the rank of its input is unknown}}
  %4 = "tf.BiasAddGrad"(%u) : (!u) -> !u
  // expected-remark @+1 {{its indices or the shapes of its data are not fixed}}
  %5 = "tf.DynamicStitch"(%v, %v) : (!v, !v) -> !v
  // expected-remark @+1 {{its indices leave gaps}}
  %6 = "tf.DynamicStitch"(%gaps, %v) : (!v, !v) -> tensor<3xi32>
  // expected-remark @+1 {{its logits are not known to be a matrix}}
  %7:2 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%u, %v) : (!u, !v) -> (!u, !u)
  // expected-remark @+1 {{its input is not known to be a scalar}}
  %8 = "tf.ToBool"(%x) : (!t) -> tensor<i1>
  return
}
