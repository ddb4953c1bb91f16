// The arrays are those that sparse_tensor.print gives for the same tensors.
// RUN: irscope inspect %s --tensor '#0' | FileCheck %s --check-prefix=CSC
// RUN: irscope inspect %s --tensor '#1' | FileCheck %s --check-prefix=BSR
// RUN: irscope inspect %s --tensor '#2' | FileCheck %s --check-prefix=COO
// RUN: irscope inspect %s --tensor '#3' | FileCheck %s --check-prefix=BAD
// RUN: irscope inspect %s --tensor arg0 | FileCheck %s --check-prefix=ARG
#CSC = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed), posWidth = 8}>
#BSR = #sparse_tensor.encoding<{map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
#COO = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>

func.func @main(%unknown: tensor<?x4xf64, #CSC>) {
  // CSC: map (d0, d1) -> (d1, d0)
  // CSC: level 1 d0 : compressed, size 2
  // CSC: position width 8 bits
  // CSC: positions[1] 0 1 2 2 3{{$}}
  // CSC-NEXT: coordinates[1] 1 0 1{{$}}
  // CSC-NEXT: values 2 1 3{{$}}
  // CSC: .#..
  // CSC-NEXT: #..#
  %dense = arith.constant dense<[[0.0, 1.0, 0.0, 0.0], [2.0, 0.0, 0.0, 3.0]]> : tensor<2x4xf64>
  %csc = sparse_tensor.convert %dense : tensor<2x4xf64> to tensor<2x4xf64, #CSC>

  // BSR: positions[1] 0 1 1{{$}}
  // BSR-NEXT: coordinates[1] 1{{$}}
  // BSR-NEXT: values 0 5 7 0{{$}}
  %listed = arith.constant sparse<[[1, 2], [0, 3]], [7.0, 5.0]> : tensor<4x4xf64>
  %bsr = sparse_tensor.convert %listed : tensor<4x4xf64> to tensor<4x4xf64, #BSR>

  // COO: level 0 d0 : compressed, nonunique, size 2
  // COO: coordinates[0] 0 1{{$}}
  // COO-NEXT: coordinates[1] 3 2{{$}}
  // COO: ...#
  // COO-NEXT: ..#.
  %positions = arith.constant dense<[0, 2]> : tensor<2xindex>
  %coordinates = arith.constant dense<[[0, 3], [1, 2]]> : tensor<2x2xindex>
  %values = arith.constant dense<[4.0, 6.0]> : tensor<2xf64>
  %coo = sparse_tensor.assemble (%positions, %coordinates), %values
      : (tensor<2xindex>, tensor<2x2xindex>), tensor<2xf64> to tensor<2x4xf64, #COO>

  // BAD: missing Its positions lead outside its arrays.
  %far = arith.constant dense<[0, 9]> : tensor<2xindex>
  %bad = sparse_tensor.assemble (%far, %coordinates), %values
      : (tensor<2xindex>, tensor<2x2xindex>), tensor<2xf64> to tensor<2x4xf64, #COO>

  // ARG: level 0 d1 : dense, size 4
  // ARG-NEXT: level 1 d0 : compressed{{$}}
  // ARG: missing It is not made from constants
  return
}
