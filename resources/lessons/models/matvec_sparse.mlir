// A matrix times a vector. matvec_dense.mlir and matvec_sparse.mlir differ only in #Matrix.
#Matrix = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>

func.func @matvec(%a: tensor<4x8xf32, #Matrix>, %x: tensor<8xf32>, %start: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } ins(%a, %x : tensor<4x8xf32, #Matrix>, tensor<8xf32>) outs(%start : tensor<4xf32>) {
  ^bb0(%aij: f32, %xj: f32, %sum: f32):
    %product = arith.mulf %aij, %xj : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @main() {
  %numbers = arith.constant dense<[[1.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0],
                                   [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
                                   [0.0, 3.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0],
                                   [0.0, 0.0, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0]]> : tensor<4x8xf32>
  %a = sparse_tensor.convert %numbers : tensor<4x8xf32> to tensor<4x8xf32, #Matrix>
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : tensor<8xf32>
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %y = call @matvec(%a, %x, %zeros) : (tensor<4x8xf32, #Matrix>, tensor<8xf32>, tensor<4xf32>) -> tensor<4xf32>

  %first = arith.constant 0 : index
  %padding = arith.constant 0.0 : f32
  %row = vector.transfer_read %y[%first], %padding : tensor<4xf32>, vector<4xf32>
  vector.print %row : vector<4xf32>
  return
}
