// RUN: not irscope convert %s -o %t.tflite 2>&1 | FileCheck %s
!t = tensor<2xf32>

// CHECK: only a control node can take its control
func.func @main(%x: !t) -> (!t, !tfl.control) {
  %y, %done = tfl.control_node() controls "tfl.abs"(%x) : (!t) -> !t
  return %y, %done : !t, !tfl.control
}
