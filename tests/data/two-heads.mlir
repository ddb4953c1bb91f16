// Two dense layers that are concatenated, with ranges that are easy to check by hand.
!x = tensor<1x2xf32>
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!joined = tensor<1x4xf32>

func.func @main(%x: !x loc("x")) -> (!joined, tensor<4xf32>) {
  %in = "quantfork.stats"(%x) {layerStats = dense<[0.5, 2.55]> : !v} : (!x) -> !x

  %boxWeights = arith.constant dense<[[1.27, -0.5], [0.25, -2.54]]> : !w loc("boxWeights")
  %boxBias = arith.constant dense<[0.5, -0.5]> : !v loc("boxBias")
  %boxes = "tfl.fully_connected"(%in, %boxWeights, %boxBias) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !v) -> !x loc("boxes")
  %boxesSeen = "quantfork.stats"(%boxes) {layerStats = dense<[-7.0, 4.0]> : !v} : (!x) -> !x

  // The second channel is dead, and its bias would overflow.
  %scoreWeights = arith.constant dense<[[0.1, 0.2], [0.0, 0.0]]> : !w loc("scoreWeights")
  %scoreBias = arith.constant dense<[0.0, 1.0]> : !v loc("scoreBias")
  %scores = "tfl.fully_connected"(%in, %scoreWeights, %scoreBias) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, !w, !v) -> !x loc("scores")
  %scoresSeen = "quantfork.stats"(%scores) {layerStats = dense<[0.0, 1.0]> : !v} : (!x) -> !x

  %joined = "tfl.concatenation"(%boxesSeen, %scoresSeen) {axis = 1 : i32, fused_activation_function = "NONE"} : (!x, !x) -> !joined loc("joined")
  %joinedSeen = "quantfork.stats"(%joined) {layerStats = dense<[-7.03, 5.72]> : !v} : (!joined) -> !joined

  %softmax = "tfl.softmax"(%joinedSeen) {beta = 1.0 : f32} : (!joined) -> !joined loc("softmax")
  %shape = arith.constant dense<4> : tensor<1xi32>
  %flat = "tfl.reshape"(%softmax, %shape) : (!joined, tensor<1xi32>) -> tensor<4xf32> loc("flat")
  return %joinedSeen, %flat : !joined, tensor<4xf32>
}
