#loc1 = loc("x")
module @jit_f attributes {mhlo.num_partitions = 1 : i32} {
  func.func public @main(%x: tensor<4x8xf32> {mhlo.sharding = "{replicated}"} loc("x"), %n: tensor<i32>) -> (tensor<4xf32> {jax.result_info = ""}) {
    %c = stablehlo.constant dense<0> : tensor<i32> loc(#loc)
    %zero = stablehlo.constant dense<0.000000e+00> : tensor<f32> loc(#loc)
    %0:2 = stablehlo.while(%i = %c, %acc = %x) : tensor<i32>, tensor<4x8xf32>
     cond {
      %go = stablehlo.compare  LT, %i, %n,  SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %one = stablehlo.constant dense<1> : tensor<i32>
      %next = stablehlo.add %i, %one : tensor<i32>
      %t = func.call @squash(%acc) : (tensor<4x8xf32>) -> tensor<4x8xf32>
      stablehlo.return %next, %t : tensor<i32>, tensor<4x8xf32>
    } loc(#loc2)
    %1 = stablehlo.reduce(%0#1 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x8xf32>, tensor<f32>) -> tensor<4xf32>
    %2 = stablehlo.reduce(%x init: %zero) across dimensions = [1] : (tensor<4x8xf32>, tensor<f32>) -> tensor<4xf32>
     reducer(%a: tensor<f32> loc(unknown), %b: tensor<f32> loc(unknown))  {
      %m = stablehlo.maximum %a, %b : tensor<f32>
      stablehlo.return %m : tensor<f32>
    }
    %3 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1], precision = [DEFAULT, DEFAULT] : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x4xf32>
    %4 = stablehlo.slice %3 [0:1, 0:4] : (tensor<4x4xf32>) -> tensor<1x4xf32>
    %5 = "stablehlo.sort"(%1) <{dimension = 0 : i64}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %less = stablehlo.compare  LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %less : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %6 = stablehlo.custom_call @mix(%5, %2, %4) {backend_config = "{a: 1}"} : (tensor<4xf32>, tensor<4xf32>, tensor<1x4xf32>) -> tensor<4xf32>
    return %6 : tensor<4xf32>
  }
  func.func private @squash(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %0 = chlo.erf %x : tensor<4x8xf32> -> tensor<4x8xf32>
    return %0 : tensor<4x8xf32>
  }
}
#loc = loc(unknown)
#loc2 = loc("jit(f)/loop"(#loc1))
