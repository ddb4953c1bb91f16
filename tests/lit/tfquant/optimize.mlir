// RUN: irscope-opt %s --quant-optimize --explain-refusals --verify-diagnostics | FileCheck %s
!int = tensor<i32>

// CHECK-LABEL: func.func @offsets
// CHECK-NEXT: %[[C:[^ ]+]] = "tf.Const"() <{value = dense<4> : tensor<i32>}>
// CHECK-NEXT: "tf.AddV2"(%arg0, %[[C]])
func.func @offsets(%x: !int) -> !int {
  %a = "tf.Const"() {value = dense<3> : !int} : () -> !int
  %b = "tf.Const"() {value = dense<7> : !int} : () -> !int
  %0 = "tf.Sub"(%x, %a) : (!int, !int) -> !int
  %1 = "tf.AddV2"(%0, %b) : (!int, !int) -> !int
  return %1 : !int
}

// CHECK-LABEL: func.func @casts
// CHECK: %[[FITS:[^ ]+]] = "tf.ClipByValue"
// CHECK-NEXT: %[[WRAPS:[^ ]+]] = "tf.ClipByValue"
// CHECK-NEXT: "tf.Cast"(%[[WRAPS]])
// CHECK: return %[[FITS]]
func.func @casts(%x: !int) -> (!int, !int) {
  %low = "tf.Const"() {value = dense<-128> : !int} : () -> !int
  %high = "tf.Const"() {value = dense<127> : !int} : () -> !int
  %over = "tf.Const"() {value = dense<128> : !int} : () -> !int
  %0 = "tf.ClipByValue"(%x, %low, %high) : (!int, !int, !int) -> !int
  %1 = "tf.Cast"(%0) : (!int) -> tensor<i8>
  %2 = "tf.Cast"(%1) : (tensor<i8>) -> !int
  %3 = "tf.ClipByValue"(%x, %low, %over) : (!int, !int, !int) -> !int
  %4 = "tf.Cast"(%3) : (!int) -> tensor<i8>
  // expected-remark @+1 {{does not clamp to int8's range}}
  %5 = "tf.Cast"(%4) : (tensor<i8>) -> !int
  return %2, %5 : !int, !int
}
