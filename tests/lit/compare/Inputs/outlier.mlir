// Channel 2 of `wide` is a hundred times the others, and `head` divides it again.
!row = tensor<1x4xf32>
func.func @main(%x: !row loc("x")) -> !row {
  %none = "tfl.no_value"() {value} : () -> none
  %w0 = arith.constant dense<[[0.9, -0.3, 0.2, 0.5], [0.1, 0.8, -0.6, 0.3], [-0.4, 0.2, 0.7, 0.6], [0.3, -0.5, 0.1, -0.9]]> : tensor<4x4xf32> loc("first/weights")
  %w1 = arith.constant dense<[[0.6, 0.4, -0.2, 0.1], [-0.3, 0.7, 0.5, 0.2], [80.0, -40.0, 60.0, 30.0], [0.2, 0.1, -0.8, 0.6]]> : tensor<4x4xf32> loc("wide/weights")
  %w2 = arith.constant dense<[[0.7, -0.2, 0.0, 0.4], [0.3, 0.9, 0.0, -0.5], [-0.6, 0.1, 0.0, 0.8], [0.5, 0.5, 0.0, 0.2]]> : tensor<4x4xf32> loc("head/weights")
  %0 = "tfl.fully_connected"(%x, %w0, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!row, tensor<4x4xf32>, none) -> !row loc("first")
  %1 = "tfl.fully_connected"(%0, %w1, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!row, tensor<4x4xf32>, none) -> !row loc("wide")
  %2 = "tfl.fully_connected"(%1, %w2, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!row, tensor<4x4xf32>, none) -> !row loc("head")
  return %2 : !row
}
