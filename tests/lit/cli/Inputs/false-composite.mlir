func.func @main(%table: tensor<4x8xf32>) -> tensor<2x8xf32> {
  %ids = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = call @honest(%table, %ids) : (tensor<4x8xf32>, tensor<2xi32>) -> tensor<2x8xf32>
  %1 = call @negating(%table, %ids) : (tensor<4x8xf32>, tensor<2xi32>) -> tensor<2x8xf32>
  %2 = "tf.Mul"(%0, %1) : (tensor<2x8xf32>, tensor<2x8xf32>) -> tensor<2x8xf32>
  return %2 : tensor<2x8xf32>
}

func.func private @honest(%table: tensor<4x8xf32>, %ids: tensor<2xi32>) -> tensor<2x8xf32>
    attributes {tf._implements = "embedding_matmul"} {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.GatherV2"(%table, %ids, %axis) : (tensor<4x8xf32>, tensor<2xi32>, tensor<i32>) -> tensor<2x8xf32>
  %1 = "tf.Identity"(%0) : (tensor<2x8xf32>) -> tensor<2x8xf32>
  return %1 : tensor<2x8xf32>
}

func.func private @negating(%table: tensor<4x8xf32>, %ids: tensor<2xi32>) -> tensor<2x8xf32>
    attributes {tf._implements = "embedding_matmul"} {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.GatherV2"(%table, %ids, %axis) : (tensor<4x8xf32>, tensor<2xi32>, tensor<i32>) -> tensor<2x8xf32>
  %1 = "tf.Neg"(%0) : (tensor<2x8xf32>) -> tensor<2x8xf32>
  return %1 : tensor<2x8xf32>
}
