// RUN: irscope-opt %s --tfl-legalize-tf --explain-refusals --verify-diagnostics | FileCheck %s
!t = tensor<2x4xf32>
!image = tensor<1x4x4x4xf32>
!u = tensor<*xf32>
!i = tensor<i32>

// CHECK-LABEL: func.func @dense
// CHECK: %[[W:.*]] = arith.constant dense<{{\[}}[1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00]]> : tensor<1x4xf32>
// CHECK: %[[FC:.*]] = "tfl.fully_connected"(%arg0, %[[W]], {{.*}}keep_num_dims = false
// CHECK: %[[SUM:.*]] = tfl.add(%[[FC]], %arg1)
// CHECK: "tfl.softmax"(%[[SUM]]) <{beta = 1.000000e+00 : f32}>
// CHECK: "tfl.fully_connected"(%arg2, {{.*}}keep_num_dims = true
// CHECK: "tfl.batch_matmul"(%arg2, %arg2) <{adj_x = true, adj_y = false}>
// CHECK: %[[FLIPPED:.*]] = "tfl.transpose"(%arg0, {{.*}} -> tensor<4x2xf32>
// CHECK: "tfl.fully_connected"(%[[FLIPPED]], %arg3,
// CHECK: %[[COLUMN:.*]] = "tfl.reshape"(%arg4, {{.*}} -> tensor<4x1x1xf32>
// CHECK: tfl.add(%arg2, %[[COLUMN]])
func.func @dense(%x: !t, %bias: tensor<1xf32>, %image: !image, %rows: tensor<3x2xf32>, %four: tensor<4xf32>) -> (!u, !u, !u, !u, !image) {
  %w = "tf.Const"() {value = dense<[[1.0], [2.0], [3.0], [4.0]]> : tensor<4x1xf32>} : () -> tensor<4x1xf32>
  %0 = "tf.MatMul"(%x, %w) : (!t, tensor<4x1xf32>) -> !u
  %1 = "tf.BiasAdd"(%0, %bias) : (!u, tensor<1xf32>) -> !u
  %2 = "tf.Softmax"(%1) : (!u) -> !u
  %3 = "tf.BatchMatMulV2"(%image, %w) : (!image, tensor<4x1xf32>) -> !u
  %4 = "tf.BatchMatMulV2"(%image, %image) {adj_x = true} : (!image, !image) -> !u
  %5 = "tf.MatMul"(%x, %rows) {transpose_a = true, transpose_b = true} : (!t, tensor<3x2xf32>) -> !u
  %6 = "tf.BiasAdd"(%image, %four) {data_format = "NCHW"} : (!image, tensor<4xf32>) -> !image
  return %2, %3, %4, %5, %6 : !u, !u, !u, !u, !image
}

// CHECK-LABEL: func.func @attributes
// CHECK: "tfl.leaky_relu"(%arg0) <{alpha = 2.000000e-01 : f32}>
// CHECK: "tfl.resize_bilinear"({{.*}} <{align_corners = false, half_pixel_centers = true}>
// CHECK: "tfl.concatenation"({{.*}} <{axis = -1 : i32
// CHECK: "tfl.split"({{.*}} <{num_splits = 2 : i32}>
// CHECK: tfl.div
// CHECK: "tfl.mirror_pad"({{.*}}SYMMETRIC
func.func @attributes(%x: !image, %size: tensor<2xi32>, %pads: tensor<4x2xi32>) -> !u {
  %last = "tf.Const"() {value = dense<-1> : !i} : () -> !i
  %0 = "tf.LeakyRelu"(%x) : (!image) -> !image
  %1 = "tf.ResizeBilinear"(%0, %size) {half_pixel_centers = true} : (!image, tensor<2xi32>) -> !u
  %2 = "tf.ConcatV2"(%1, %1, %last) : (!u, !u, !i) -> !u
  %3:2 = "tf.Split"(%last, %2) : (!i, !u) -> (!u, !u)
  %4 = "tf.RealDiv"(%3#0, %3#1) : (!u, !u) -> !u
  %5 = "tf.MirrorPad"(%4, %pads) {mode = "SYMMETRIC"} : (!u, tensor<4x2xi32>) -> !u
  return %5 : !u
}

// CHECK-LABEL: func.func @wide_indices
// CHECK: %[[AXES:.*]] = "tfl.cast"(%arg1) : (tensor<1xi64>) -> tensor<1xi32>
// CHECK: "tfl.mean"(%arg0, %[[AXES]]) <{keep_dims = true}>
// CHECK: %[[END:.*]] = arith.constant dense<2147483647> : tensor<1xi32>
// CHECK: "tfl.strided_slice"(%{{.*}}, %{{.*}}, %[[END]], {{.*}}begin_mask = 1 : i32
func.func @wide_indices(%x: !t, %axes: tensor<1xi64>) -> !u {
  %one = arith.constant dense<1> : tensor<1xi64>
  %end = arith.constant dense<9223372036854775807> : tensor<1xi64>
  %0 = "tf.Mean"(%x, %axes) {keep_dims = true} : (!t, tensor<1xi64>) -> !u
  %1 = "tf.StridedSlice"(%0, %one, %end, %one) {begin_mask = 1} : (!u, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> !u
  return %1 : !u
}

// CHECK-LABEL: func.func @expands
// CHECK: %[[CAPPED:.*]] = "tfl.minimum"(%arg0, %arg2)
// CHECK: "tfl.maximum"(%[[CAPPED]], %arg1)
// CHECK: tfl.abs
// CHECK: tfl.neg
// CHECK: tfl.exp
// CHECK: %[[REST:.*]] = "tfl.log"
// CHECK: %[[RELU:.*]] = "tfl.relu"
// CHECK: tfl.add %[[RELU]], %[[REST]]
// CHECK: "tfl.maximum"(%arg3,
func.func @expands(%x: !t, %low: tensor<f32>, %high: tensor<f32>, %count: !i) -> (!t, !i) {
  %0 = "tf.ClipByValue"(%x, %low, %high) : (!t, tensor<f32>, tensor<f32>) -> !t
  %1 = "tf.Softplus"(%0) : (!t) -> !t
  %2 = "tf.Relu"(%count) : (!i) -> !i
  return %1, %2 : !t, !i
}

// CHECK-LABEL: func.func @expands_more
// CHECK: %[[ONE:.*]] = arith.constant dense<1.000000e+00>
// CHECK: tfl.div(%[[ONE]], %arg0)
// CHECK: %[[SIZE:.*]] = "tfl.abs"(%arg0)
// CHECK: %[[DIVISOR:.*]] = tfl.add(%[[SIZE]],
// CHECK: tfl.div %arg0, %[[DIVISOR]]
// CHECK: %[[POWER:.*]] = "tfl.exp"
// CHECK: %[[BELOW:.*]] = tfl.sub(%[[POWER]],
// CHECK-DAG: %[[SCALE:.*]] = arith.constant dense<1.0507{{[0-9]*}}>
// CHECK-DAG: %[[ALPHA:.*]] = arith.constant dense<1.758099{{[0-9]*}}>
// CHECK-DAG: tfl.mul(%{{.*}}, %[[SCALE]])
// CHECK-DAG: tfl.mul(%[[BELOW]], %[[ALPHA]])
func.func @expands_more(%x: !t) -> (!t, !t, !t) {
  %0 = "tf.Reciprocal"(%x) : (!t) -> !t
  %1 = "tf.Softsign"(%x) : (!t) -> !t
  %2 = "tf.Selu"(%x) : (!t) -> !t
  return %0, %1, %2 : !t, !t, !t
}

// CHECK-LABEL: func.func @constants
// CHECK-NEXT: arith.constant dense<1> : tensor<i32>
// CHECK-NEXT: "tfl.pseudo_const"() <{value = dense<200> : tensor<ui8>}>
func.func @constants() -> (!i, tensor<ui8>) {
  %0 = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %1 = "tf.Const"() {value = dense<200> : tensor<ui8>} : () -> tensor<ui8>
  return %0, %1 : !i, tensor<ui8>
}

// A refusal leaves nothing behind.
// CHECK-LABEL: func.func @beyond_tflite
// CHECK-NOT: tfl.
// CHECK: return
func.func @beyond_tflite(%wide: tensor<2xf64>, %axes: tensor<1xi64>, %x: !t, %deep: tensor<1x1x1x1x4xf32>, %open: !u, %image: !image) -> (tensor<*xf64>, tensor<2x4xui64>, !u, !u) {
  // expected-remark @+1 {{TFLite's Sum does not take f64 values}}
  %0 = "tf.Sum"(%wide, %axes) : (tensor<2xf64>, tensor<1xi64>) -> tensor<*xf64>
  // expected-remark @+1 {{TFLite's Cast does not give ui64 values}}
  %1 = "tf.Cast"(%x) : (!t) -> tensor<2x4xui64>
  // expected-remark @+1 {{TFLite's Pow would not run: operands do not have the same shape}}
  %2 = "tf.Pow"(%deep, %open) : (tensor<1x1x1x1x4xf32>, !u) -> !u
  // expected-remark @+1 {{TFLite's DepthToSpace would be invalid: attribute 'block_size'}}
  %3 = "tf.DepthToSpace"(%image) {block_size = 0} : (!image) -> !u
  return %0, %1, %2, %3 : tensor<*xf64>, tensor<2x4xui64>, !u, !u
}

func.func @refusals(%x: !image, %axis: !i, %pads: tensor<4x2xi32>, %u: !u, %counts: tensor<2x2xi32>) -> (!u, !u, !u, !u, !u, tensor<*xi1>, tensor<2x2xi32>) {
  // expected-remark @+1 {{its axis is computed at run time}}
  %0 = "tf.ConcatV2"(%x, %x, %axis) : (!image, !image, !i) -> !u
  // expected-remark @+1 {{its axis is computed at run time}}
  %1 = "tf.GatherV2"(%x, %axis, %axis) : (!image, !i, !i) -> !u
  // expected-remark @+1 {{its mode is neither REFLECT nor SYMMETRIC}}
  %2 = "tf.MirrorPad"(%x, %pads) {mode = "WRAP"} : (!image, tensor<4x2xi32>) -> !u
  // expected-remark @+1 {{it is channels-first}}
  %3 = "tf.SpaceToDepth"(%x) {block_size = 2, data_format = "NCHW"} : (!image) -> !u
  // expected-remark @+1 {{it is channels-first}}
  %4 = "tf.BiasAdd"(%u, %u) {data_format = "NCHW"} : (!u, !u) -> !u
  // expected-remark @+1 {{it accepts shapes that do not broadcast}}
  %5 = "tf.Equal"(%x, %u) {incompatible_shape_error = false} : (!image, !u) -> tensor<*xi1>
  // expected-remark @+1 {{it works on i32 values}}
  %6 = "tf.MatMul"(%counts, %counts) : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0, %1, %2, %3, %4, %5, %6 : !u, !u, !u, !u, !u, tensor<*xi1>, tensor<2x2xi32>
}

func.func @others(%x: !image, %handle: tensor<!tf_type.resource<tensor<2xf32>>>) -> !u {
  // expected-remark @+1 {{it uses a variable, so the graph is not frozen}}
  %0 = "tf.ReadVariableOp"(%handle) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> !u
  // expected-remark @+1 {{tfl-prepare-tf lowers a Conv2D, and has not lowered this one}}
  %1 = "tf.Conv2D"(%x, %0) {padding = "SAME", strides = [1, 1, 1, 1]} : (!image, !u) -> !u
  // expected-remark @+1 {{irscope cannot lower Mystery to TFLite}}
  %2 = "tf.Mystery"(%1) : (!u) -> !u
  return %2 : !u
}
