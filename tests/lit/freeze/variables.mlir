// RUN: irscope-opt %s --tf-saved-model-optimize-global-tensors --tf-saved-model-freeze-global-tensors \
// RUN:   --explain-refusals --split-input-file --verify-diagnostics | FileCheck %s

!t = tensor<f32>
!h = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-NOT: global_tensor
// CHECK-NOT: session_initializer
// CHECK-NOT: @start
"tf_saved_model.global_tensor"() {is_mutable, sym_name = "read", type = !t, value = dense<2.0> : !t} : () -> ()
"tf_saved_model.global_tensor"() {is_mutable, sym_name = "written", type = !t, value = dense<3.0> : !t} : () -> ()
"tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
func.func @start() {
  return
}

// CHECK: func @main()
// CHECK-NEXT: "tfl.call_once"() <{session_init_function = "initialize"}>
// CHECK-NEXT: "tf.StatefulPartitionedCall"()
func.func @main(%a: !h {tf_saved_model.bound_input = @read}, %b: !h {tf_saved_model.bound_input = @written}) -> !t {
  %0 = "tf.StatefulPartitionedCall"(%a, %b) <{f = @update}> : (!h, !h) -> !t
  return %0 : !t
}

// CHECK: func private @update()
// CHECK-NEXT: %[[HANDLE:.*]] = "tfl.var_handle"{{.*}}shared_name = "written"
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"() <{value = dense<2.0
// CHECK-NEXT: %[[OLD:.*]] = "tfl.read_variable"(%[[HANDLE]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%[[OLD]], %[[TWO]])
// CHECK-NEXT: "tfl.assign_variable"(%[[HANDLE]], %[[SUM]])
// CHECK-NEXT: "tfl.read_variable"(%[[HANDLE]])
// CHECK: func @initialize()
// CHECK: %[[THREE:.*]] = "tf.Const"() <{value = dense<3.0
// CHECK-NEXT: "tfl.assign_variable"(%{{.*}}, %[[THREE]])
func.func private @update(%a: !h, %b: !h) -> !t {
  %same = "tf.Identity"(%a) : (!h) -> !h
  %0 = "tf.ReadVariableOp"(%same) : (!h) -> !t
  // expected-remark @+1 {{mark-read-only: the variable written is not constant: the AssignAddVariableOp writes to it}}
  "tf.AssignAddVariableOp"(%b, %0) : (!h, !t) -> ()
  %1 = "tf.ReadVariableOp"(%b) : (!h) -> !t
  return %1 : !t
}

// -----

!t = tensor<f16>
!h = tensor<!tf_type.resource<tensor<f16>>>
"tf_saved_model.global_tensor"() {sym_name = "half", type = !t, value = dense<2.0> : !t} : () -> ()
"tf_saved_model.global_tensor"() {sym_name = "table", type = !t, value = dense<3.0> : !t} : () -> ()

func.func @not_kept(%x: !t, %a: !h {tf_saved_model.bound_input = @half}, %b: !h {tf_saved_model.bound_input = @table}) {
  // expected-remark @+1 {{half has no value of a type that TFLite's variables hold}}
  "tf.AssignVariableOp"(%a, %x) : (!h, !t) -> ()
  // expected-remark @+1 {{the variable table is not constant: the ResourceScatterAdd writes to it}}
  "tf.ResourceScatterAdd"(%b, %x, %x) : (!h, !t, !t) -> ()
  return
}

// -----

// A loop that swaps two handles reads a different variable each time round.

!t = tensor<f32>
!h = tensor<!tf_type.resource<tensor<f32>>>
"tf_saved_model.global_tensor"() {sym_name = "a", type = !t, value = dense<2.0> : !t} : () -> ()
"tf_saved_model.global_tensor"() {sym_name = "b", type = !t, value = dense<3.0> : !t} : () -> ()

// CHECK-LABEL: func @swaps
// CHECK: "tf.ReadVariableOp"
func.func @swaps(%a: !h {tf_saved_model.bound_input = @a}, %b: !h {tf_saved_model.bound_input = @b}) -> !t {
  // expected-remark @+1 {{swaps it for another variable}}
  %0:2 = "tf.While"(%a, %b) {cond = @test, body = @swap, is_stateless = false} : (!h, !h) -> (!h, !h)
  %1 = "tf.ReadVariableOp"(%0#0) : (!h) -> !t
  return %1 : !t
}
func.func private @test(%a: !h, %b: !h) -> tensor<i1> {
  %0 = "tf.Coin"() : () -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @swap(%a: !h, %b: !h) -> (!h, !h) {
  return %b, %a : !h, !h
}
