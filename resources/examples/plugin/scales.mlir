func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %doubled = demo.scale %x by 2.0 : tensor<4xf32>
  %halved = demo.scale %doubled by 0.5 : tensor<4xf32>
  %sum = arith.addf %halved, %x : tensor<4xf32>
  %tripled = demo.scale %sum by 3.0 : tensor<4xf32>
  return %tripled : tensor<4xf32>
}
