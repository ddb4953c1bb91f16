// RUN: irscope-opt %s --split-input-file --tfl-legalize-tf-while --tf-shape-inference --explain-refusals --verify-diagnostics | FileCheck %s
!u = tensor<*xf32>
!t = tensor<2x3xf32>
!b = tensor<i1>

// One value keeps its shape, one grows, and one is only read.
// CHECK-LABEL: func.func @loop
// CHECK-SAME: -> (tensor<2x3xf32>, tensor<?x3xf32>)
// CHECK: "tfl.while"(%arg0, %arg0)
// CHECK-NEXT: ^bb0(%{{.*}}: tensor<2x3xf32>, %{{.*}}: tensor<?x3xf32>)
// CHECK: "tf.Mul"(%{{.*}}, %arg1)
// CHECK-NOT: func.func private
func.func @loop(%x: !t, %factor: !t) -> (!u, !u) {
  %0:3 = "tf.While"(%x, %x, %factor) {cond = @test, body = @turn} : (!t, !t, !t) -> (!u, !u, !u)
  return %0#0, %0#1 : !u, !u
}
func.func private @test(%x: !u, %rows: !u, %factor: !u) -> !b {
  %0 = "tf.Test"(%x) : (!u) -> !b
  return %0 : !b
}
func.func private @turn(%x: !u, %rows: !u, %factor: !u) -> (!u, !u, !u) {
  %axis = arith.constant dense<0> : tensor<i32>
  %0 = "tf.Mul"(%x, %factor) : (!u, !u) -> !u
  %1 = "tf.ConcatV2"(%rows, %x, %axis) : (!u, !u, tensor<i32>) -> !u
  %2 = "tf.Identity"(%factor) : (!u) -> !u
  return %0, %1, %2 : !u, !u, !u
}

// -----
!u = tensor<*xf32>
!t = tensor<2xf32>
!b = tensor<i1>

// CHECK-LABEL: func.func @one_function_twice
// CHECK: "tfl.if"(%arg0)
// CHECK-COUNT-2: "tf.Neg"(%arg1) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK: (tensor<i1>) -> tensor<2xf32>
// CHECK-NOT: func.func private
func.func @one_function_twice(%flag: !b, %x: !t) -> !u {
  %0 = "tf.If"(%flag, %x) {then_branch = @negate, else_branch = @negate} : (!b, !t) -> !u
  return %0 : !u
}
func.func private @negate(%x: !u) -> !u {
  %0 = "tf.Neg"(%x) : (!u) -> !u
  return %0 : !u
}

// -----
!t = tensor<2xf32>
!b = tensor<i1>

// CHECK-LABEL: func.func @refusals
func.func @refusals(%flag: !b, %x: !t) {
  // expected-remark @+1 {{a function that it names is missing}}
  %0 = "tf.If"(%flag, %x) {then_branch = @same} : (!b, !t) -> !t
  // expected-remark @+1 {{its values do not fit same}}
  %1 = "tf.If"(%flag, %flag) {then_branch = @same, else_branch = @same} : (!b, !b) -> !t
  // expected-remark @+1 {{its condition is not one boolean}}
  %2 = "tf.If"(%x, %x) {then_branch = @same, else_branch = @same} : (!t, !t) -> !t
  return
}
func.func private @same(%x: !t) -> !t {
  return %x : !t
}
func.func private @endless(%flag: !b) -> !b {
  // expected-remark @+1 {{endless runs itself}}
  %0 = "tf.If"(%flag, %flag) {then_branch = @endless, else_branch = @endless} : (!b, !b) -> !b
  return %0 : !b
}

// -----
!u = tensor<*xf32>

// A function takes what its calls agree on.
// CHECK-LABEL: func.func @calls
// CHECK-SAME: -> tensor<?x3xf32>
// CHECK: func.func private @callee(%arg0: tensor<?x3xf32>) -> tensor<?x3xf32>
func.func @calls(%x: tensor<2x3xf32>, %y: tensor<4x3xf32>) -> !u {
  %0 = "tf.PartitionedCall"(%x) {f = @callee} : (tensor<2x3xf32>) -> !u
  %1 = "tf.PartitionedCall"(%y) {f = @callee} : (tensor<4x3xf32>) -> !u
  return %1 : !u
}
func.func private @callee(%x: !u) -> !u {
  %0 = "tf.Neg"(%x) : (!u) -> !u
  return %0 : !u
}

// -----

!t = tensor<2xf32>
!i = tensor<i32>

// CHECK-LABEL: func.func @switch
// CHECK: %[[FIRST:.*]] = "tf.Equal"(%arg0,
// CHECK-NEXT: "tfl.if"(%[[FIRST]])
// CHECK-NEXT: "tf.Sin"(%arg1)
// CHECK: %[[SECOND:.*]] = "tf.Equal"(%arg0,
// CHECK-NEXT: "tfl.if"(%[[SECOND]])
// CHECK-NEXT: "tf.Neg"(%arg1)
// CHECK: "tf.Sin"(%arg1)
// CHECK-NOT: func.func private
func.func @switch(%index: !i, %x: !t) -> !t {
  %0 = "tf.Case"(%index, %x) {branches = [@sine, @negation, @sine]} : (!i, !t) -> !t
  // expected-remark @+1 {{a function that it names is missing}}
  %1 = "tf.Case"(%index, %x) {branches = []} : (!i, !t) -> !t
  // expected-remark @+1 {{its index is not one i32}}
  %2 = "tf.Case"(%x, %index, %x) {branches = [@switch]} : (!t, !i, !t) -> !t
  return %0 : !t
}
func.func private @sine(%x: !t) -> !t {
  %0 = "tf.Sin"(%x) : (!t) -> !t
  return %0 : !t
}
func.func private @negation(%x: !t) -> !t {
  %0 = "tf.Neg"(%x) : (!t) -> !t
  return %0 : !t
}
