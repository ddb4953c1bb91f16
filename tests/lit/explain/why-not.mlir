// RUN: split-file %s %t
// RUN: irscope explain %t/norm.mlir | FileCheck %s --check-prefix=NORM
// RUN: irscope explain %t/norm.mlir --op shift | FileCheck %s --check-prefix=CHAIN
// RUN: irscope explain %t/norm.mlir --op '#0' | FileCheck %s --check-prefix=NONE
// RUN: irscope explain %t/norm.mlir --json | FileCheck %s --check-prefix=JSON
// RUN: not irscope explain %t/norm.mlir --op nothing 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: irscope explain %t/pool.mlir | FileCheck %s --check-prefix=RISING
// RUN: sed 's/3[.]0/-3.0/' %t/pool.mlir | irscope explain - | FileCheck %s --check-prefix=FALLING
// RUN: sed 's/%%2, %%y/%%2, %%1/' %t/pool.mlir | irscope explain - | FileCheck %s --check-prefix=SHARED
// RUN: irscope explain %t/left.mlir | FileCheck %s --check-prefix=LEFT
// RUN: irscope explain %t/left.mlir --pipeline tfl-optimize --disable fuse-mul | FileCheck %s --check-prefix=OFF
// RUN: irscope explain %t/left.mlir --pipeline tfl-optimize --step 0 | FileCheck %s --check-prefix=LATER
// RUN: irscope explain %t/left.mlir --pipeline tfl-optimize | FileCheck %s --check-prefix=DONE
// RUN: irscope explain %t/dilated.mlir | FileCheck %s --check-prefix=DILATED
// RUN: irscope-opt %t/dilated.mlir --find-dilated-conv | FileCheck %s --check-prefix=MERGED
// RUN: not irscope explain %t/graph.mlir | FileCheck %s --check-prefix=GRAPH

// NORM:      cost: not-fused at #1 scale (Mul)
// NORM-NEXT: dense applies ReLU first, {{.*}} That also leaves shift (Add) unfused.
// NORM-NEXT: #0 dense (FullyConnected): in the way
// NORM-NEXT: Nearest rewrite: fuse-mul
// NORM-NEXT: Fix: Put the BatchNorm before dense's ReLU. That changes the model's function, so it needs retraining.
// NORM:      Found no faults and 1 cost.
// CHAIN: shift (Add) was not fused: scale (Mul) stands between it and dense. The first cause is that scale (Mul) was not fused: dense applies ReLU first
// NONE: No rewrite comes near #0 dense
// JSON-DAG: "kind": "not-fused"
// JSON-DAG: "severity": "cost"
// JSON-DAG: "needs_retraining": true
// UNKNOWN: there is no op called 'nothing'

//--- norm.mlir
!t = tensor<1x2xf32>
func.func @main(%x: !t) -> !t {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %c = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %c) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, tensor<2x2xf32>, tensor<2xf32>) -> !t loc("dense")
  %1 = "tfl.mul"(%0, %c) {fused_activation_function = "NONE"} : (!t, tensor<2xf32>) -> !t loc("scale")
  %2 = "tfl.add"(%1, %c) {fused_activation_function = "NONE"} : (!t, tensor<2xf32>) -> !t loc("shift")
  return %2 : !t
}

// Positive factors give the same results before a MaxPool, unless the pool has another reader.
// RISING:  scale (Mul) was not fused: pool (MaxPool2D) stands between it and conv.
// RISING:  Fix: Put it before pool. That keeps the model's function.
// FALLING: scale (Mul) was not fused: {{.*}} a negative factor would make it pick other values.
// FALLING: needs retraining
// SHARED:  Fix: Put it before pool. That changes the model's function, so it needs retraining.

//--- pool.mlir
!t = tensor<1x2x2x2xf32>
!p = tensor<1x1x1x2xf32>
func.func @main(%x: !t, %y: !p) -> (!p, !p) {
  %w = arith.constant dense<1.0> : tensor<2x1x1x2xf32>
  %c = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %0 = "tfl.conv_2d"(%x, %w, %c) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "SAME", stride_h = 1 : i32, stride_w = 1 : i32} : (!t, tensor<2x1x1x2xf32>, tensor<2xf32>) -> !t loc("conv")
  %1 = "tfl.max_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 2 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32} : (!t) -> !p loc("pool")
  %2 = "tfl.mul"(%1, %c) {fused_activation_function = "NONE"} : (!p, tensor<2xf32>) -> !p loc("scale")
  return %2, %y : !p, !p
}

// LEFT: scale (Mul) was not fused, and fuse-mul would apply: {{.*}} saves 3 ops.
// LEFT: Fix: Add tfl-optimize to the pipeline. That keeps the model's function.
// LEFT: Found no faults and 1 cost.
// OFF: Fix: Switch fuse-mul back on.
// OFF: Found no faults and 1 cost.
// LATER: harmless: pending at #1 scale
// DONE: Found no faults and no costs.

//--- left.mlir
!t = tensor<1x2xf32>
func.func @main(%x: !t) -> !t {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %c = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %c) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, tensor<2x2xf32>, tensor<2xf32>) -> !t loc("dense")
  %1 = "tfl.mul"(%0, %c) {fused_activation_function = "NONE"} : (!t, tensor<2xf32>) -> !t loc("scale")
  %2 = "tfl.add"(%1, %c) {fused_activation_function = "NONE"} : (!t, tensor<2xf32>) -> !t loc("shift")
  %3 = "tfl.relu"(%2) : (!t) -> !t loc("relu")
  return %3 : !t
}

// DILATED: find-dilated-conv would apply
// DILATED: Fix: Add find-dilated-conv to the pipeline.
// MERGED-LABEL: @main
// MERGED-NOT: tfl.pad
// MERGED: "tfl.conv_2d"(%arg0, {{.*}}dilation_h_factor = 2 : i32, dilation_w_factor = 2 : i32{{.*}}"SAME"{{.*}} -> tensor<1x4x4x1xf32>
// MERGED-LABEL: @uneven
// MERGED: dense<{{\[\[}}0, 0], [4, 0], [2, 2], [0, 0]]>
// MERGED: tfl.pad{{.*}} -> tensor<1x8x8x1xf32>
// MERGED-NEXT: tfl.conv_2d{{.*}}dilation_h_factor = 2{{.*}}"VALID"
// MERGED-NEXT: return

//--- dilated.mlir
!t = tensor<1x4x4x1xf32>
!p = tensor<2x2xi32>
func.func @main(%x: !t, %w: tensor<1x3x3x1xf32>, %b: tensor<1xf32>) -> !t {
  %block = arith.constant dense<2> : tensor<2xi32>
  %pads = arith.constant dense<2> : !p
  %crops = arith.constant dense<0> : !p
  %0 = "tfl.space_to_batch_nd"(%x, %block, %pads) : (!t, tensor<2xi32>, !p) -> tensor<4x4x4x1xf32>
  %1 = "tfl.conv_2d"(%0, %w, %b) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<4x4x4x1xf32>, tensor<1x3x3x1xf32>, tensor<1xf32>) -> tensor<4x2x2x1xf32>
  %2 = "tfl.batch_to_space_nd"(%1, %block, %crops) : (tensor<4x2x2x1xf32>, tensor<2xi32>, !p) -> !t
  return %2 : !t
}
func.func @uneven(%x: !t, %w: tensor<1x3x3x1xf32>, %b: tensor<1xf32>) -> !t {
  %block = arith.constant dense<2> : tensor<2xi32>
  %pads = arith.constant dense<[[4, 0], [2, 2]]> : !p
  %crops = arith.constant dense<0> : !p
  %0 = "tfl.space_to_batch_nd"(%x, %block, %pads) : (!t, tensor<2xi32>, !p) -> tensor<4x4x4x1xf32>
  %1 = "tfl.conv_2d"(%0, %w, %b) {dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32, fused_activation_function = "NONE", padding = "VALID", stride_h = 1 : i32, stride_w = 1 : i32} : (tensor<4x4x4x1xf32>, tensor<1x3x3x1xf32>, tensor<1xf32>) -> tensor<4x2x2x1xf32>
  %2 = "tfl.batch_to_space_nd"(%1, %block, %crops) : (tensor<4x2x2x1xf32>, tensor<2xi32>, !p) -> !t
  return %2 : !t
}

// A TensorFlow graph gets the findings of what it converts to, at its own ops.
// GRAPH: fault: not-lowered at #2 odd (BesselI0e)
// GRAPH: cost: not-fused at #1 relu (Relu)
// GRAPH: the model that the float preset makes

//--- graph.mlir
!t = tensor<4xf32>
func.func @main(%x: !t) -> (!t, !t) {
  %0 = "tf.AddV2"(%x, %x) : (!t, !t) -> !t loc("sum")
  %1 = "tf.Relu"(%0) : (!t) -> !t loc("relu")
  %2 = "tf.BesselI0e"(%0) : (!t) -> !t loc("odd")
  return %1, %2 : !t, !t
}
