func.func @dense(%x: tensor<2x8xf32>, %w: tensor<8x4xf32>, %b: tensor<4xf32>) -> tensor<2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x4xf32>
  %filled = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<2x8xf32>, tensor<8x4xf32>) outs(%filled : tensor<2x4xf32>) -> tensor<2x4xf32>
  %bias = linalg.broadcast ins(%b : tensor<4xf32>) outs(%empty : tensor<2x4xf32>) dimensions = [0]
  %relu = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<2x4xf32>, tensor<2x4xf32>) outs(%empty : tensor<2x4xf32>) {
  ^bb0(%p: f32, %q: f32, %o: f32):
    %s = arith.addf %p, %q : f32
    %m = arith.maximumf %s, %zero : f32
    linalg.yield %m : f32
  } -> tensor<2x4xf32>
  %init = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %sum = linalg.reduce ins(%relu : tensor<2x4xf32>) outs(%init : tensor<2xf32>) dimensions = [1]
    (%e: f32, %acc: f32) {
      %twice = arith.addf %e, %e : f32
      %t = arith.addf %twice, %acc : f32
      linalg.yield %t : f32
    }
  return %sum : tensor<2xf32>
}

func.func @shapes(%x: tensor<?x8xf32>, %i: index) -> (tensor<?xf32>, f32) {
  %c0 = arith.constant 0 : index
  %fill = arith.constant -1.5e-3 : f32
  %rows = tensor.dim %x, %c0 : tensor<?x8xf32>
  %part = tensor.extract_slice %x[0, %i] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %padded = tensor.pad %part low[0, 2] high[0, 2] {
  ^bb0(%a: index, %b: index):
    tensor.yield %fill : f32
  } : tensor<?x4xf32> to tensor<?x8xf32>
  %mixed = tensor.insert_slice %part into %padded[0, 0] [%rows, 4] [1, 1] : tensor<?x4xf32> into tensor<?x8xf32>
  %flat = tensor.collapse_shape %mixed [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  %one = tensor.extract %flat[%i] : tensor<?xf32>
  %put = tensor.insert %one into %flat[%c0] : tensor<?xf32>
  return %put, %one : tensor<?xf32>, f32
}

func.func @tiles(%x: tensor<8x8xf32>, %y: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %r = scf.forall (%i, %j) in (8, 8) shared_outs(%o = %y) -> tensor<8x8xf32> {
    %t = tensor.extract_slice %x[%j, %i] [1, 1] [1, 1] : tensor<8x8xf32> to tensor<1x1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i, %j] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<8x8xf32>
    }
  }
  return %r : tensor<8x8xf32>
}
