// RUN: irscope-opt %s --simplify-indexing --fuse-one-hot --simplify-logic --dense-to-matmul --fuse-l2-normalization \
// RUN:   --explain-refusals --verify-diagnostics -o /dev/null
// What the converter does, and irscope does not, since it changes results.
!t = tensor<2x2xf32>
!f = tensor<f32>
!v = tensor<2xi32>
!open = tensor<?xf32>
#none = {fused_activation_function = "NONE"}

func.func @offset(%x: !t, %begin: !v) -> tensor<?x?xf32> {
  %ones = arith.constant dense<1> : !v
  %end = "tfl.sub"(%begin, %ones) <#none> : (!v, !v) -> !v
  // expected-remark @+1 {{the converter would take its end as an offset}}
  %0 = "tfl.strided_slice"(%x, %begin, %end, %ones) {begin_mask = 0 : i32, ellipsis_mask = 0 : i32, end_mask = 0 : i32, new_axis_mask = 0 : i32, offset = false, shrink_axis_mask = 0 : i32} : (!t, !v, !v, !v) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @dense_layers(%indices: !v, %w: !t, %b: none) -> !t {
  %depth = arith.constant dense<2> : tensor<i32>
  %on = arith.constant dense<1.0> : !f
  %off = arith.constant dense<0.0> : !f
  %swap = arith.constant dense<[1, 0]> : !v
  %none = "tfl.no_value"() {value} : () -> none
  %0 = "tfl.one_hot"(%indices, %depth, %on, %off) {axis = -1 : i32} : (!v, tensor<i32>, !f, !f) -> !t
  // expected-remark @+1 {{the converter would make a lookup of it and the OneHot}}
  %1 = "tfl.fully_connected"(%0, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !t, none) -> !t
  %2 = "tfl.transpose"(%w, %swap) : (!t, !v) -> !t
  // expected-remark @+1 {{the converter would make a matrix product of it, which loses its ReLU}}
  %3 = "tfl.fully_connected"(%1, %2, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!t, !t, none) -> !t
  return %3 : !t
}

func.func @open_select(%x: !open, %y: !open) -> !open {
  %yes = arith.constant dense<true> : tensor<i1>
  // expected-remark @+1 {{the converter would remove it for its constant condition}}
  %0 = "tfl.select_v2"(%yes, %x, %y) : (tensor<i1>, !open, !open) -> !open
  return %0 : !open
}

func.func @lengths(%x: !t) -> (!t, !t) {
  %all = arith.constant dense<[0, 1]> : !v
  %last = arith.constant dense<1> : tensor<1xi32>
  %epsilon = arith.constant dense<1.0e-4> : !f
  %squares = "tfl.square"(%x) : (!t) -> !t
  %0 = "tfl.sum"(%squares, %all) {keep_dims = false} : (!t, !v) -> !f
  %1 = "tfl.sqrt"(%0) : (!f) -> !f
  // expected-remark @+1 {{normalizes each row and not the whole tensor}}
  %2 = "tfl.div"(%x, %1) <#none> : (!t, !f) -> !t
  %3 = "tfl.sum"(%squares, %last) {keep_dims = true} : (!t, tensor<1xi32>) -> tensor<2x1xf32>
  %4 = "tfl.sqrt"(%3) : (tensor<2x1xf32>) -> tensor<2x1xf32>
  %5 = "tfl.maximum"(%4, %epsilon) : (tensor<2x1xf32>, !f) -> tensor<2x1xf32>
  // expected-remark @+1 {{the converter would fuse it anyway}}
  %6 = "tfl.div"(%x, %5) <#none> : (!t, tensor<2x1xf32>) -> !t
  return %2, %6 : !t, !t
}
