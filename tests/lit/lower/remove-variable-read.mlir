// RUN: irscope-opt %s --remove-variable-read | FileCheck %s
!t = tensor<f32>
!h = tensor<!tf_type.resource>

// CHECK: %[[BEFORE:.*]] = "tfl.read_variable"(%arg0)
// CHECK-NEXT: "tfl.assign_variable"(%arg1,
// CHECK-NEXT: %[[AFTER:.*]] = "tfl.read_variable"(%arg0)
// CHECK-NEXT: return %[[BEFORE]], %[[BEFORE]], %[[AFTER]]
func.func @reads(%handle: !h, %maybe_same: !h, %x: !t) -> (!t, !t, !t) {
  %0 = "tfl.read_variable"(%handle) : (!h) -> !t
  %unused = "tfl.read_variable"(%maybe_same) : (!h) -> !t
  %1 = "tfl.read_variable"(%handle) : (!h) -> !t
  "tfl.assign_variable"(%maybe_same, %x) : (!h, !t) -> ()
  %2 = "tfl.read_variable"(%handle) : (!h) -> !t
  return %0, %1, %2 : !t, !t, !t
}
