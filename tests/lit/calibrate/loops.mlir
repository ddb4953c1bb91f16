// RUN: irscope-opt %s --calibrate=data=random 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAID < %t.log
!t = tensor<2xf32>
!n = tensor<i32>

// A range in a loop covers every iteration, in a function that it calls too.
// CHECK-LABEL: func.func @main
// CHECK: tfl.while
// CHECK: quantfork.stats{{.*}}dense<[1.000000e+00, 1.600000e+01]>
// CHECK: call @twice
// CHECK-NEXT: quantfork.stats{{.*}}dense<[2.000000e+00, 1.600000e+01]>
// CHECK: tfl.if
// CHECK-NEXT: tfl.neg
// CHECK-NEXT: tfl.yield
// CHECK: tfl.abs
// CHECK-NEXT: quantfork.stats
// SAID: no sample reaches the Neg's result, so it gets no range
func.func @main(%x: !t) -> (!t, !t) {
  %zero = arith.constant dense<0> : !n
  %start = arith.constant dense<[1.0, 2.0]> : !t
  %never = arith.constant dense<false> : tensor<i1>
  %end:2 = "tfl.while"(%zero, %start) ({
  ^bb0(%i: !n, %v: !t):
    %three = arith.constant dense<3> : !n
    %more = "tfl.less"(%i, %three) : (!n, !n) -> tensor<i1>
    %unused = "tfl.neg"(%v) : (!t) -> !t
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: !n, %v: !t):
    %one = arith.constant dense<1> : !n
    %next = tfl.add %i, %one {fused_activation_function = "NONE"} : !n
    %w = func.call @twice(%v) : (!t) -> !t
    "tfl.yield"(%next, %w) : (!n, !t) -> ()
  }) : (!n, !t) -> (!n, !t)
  %y = "tfl.if"(%never) ({
    %a = "tfl.neg"(%x) : (!t) -> !t
    "tfl.yield"(%a) : (!t) -> ()
  }, {
    %b = "tfl.abs"(%x) : (!t) -> !t
    "tfl.yield"(%b) : (!t) -> ()
  }) : (tensor<i1>) -> !t
  return %end#1, %y : !t, !t
}

// CHECK-LABEL: func.func private @twice
// CHECK-NEXT: quantfork.stats{{.*}}dense<[1.000000e+00, 8.000000e+00]>
func.func private @twice(%v: !t) -> !t {
  %w = tfl.add %v, %v {fused_activation_function = "NONE"} : !t
  return %w : !t
}
