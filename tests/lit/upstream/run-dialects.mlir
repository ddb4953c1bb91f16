// A program prints the same from any state on its way to LLVM.
// RUN: irscope run %s > %t.first
// RUN: FileCheck %s < %t.first
// DEFINE: %{early} = canonicalize,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries}
// DEFINE: %{late} = %{early},convert-linalg-to-affine-loops,lower-affine,convert-vector-to-scf,convert-scf-to-cf,convert-arith-to-llvm,convert-cf-to-llvm
// RUN: irscope run %s --pipeline '%{early}' | diff - %t.first
// RUN: irscope run %s --pipeline '%{late}' | diff - %t.first

func.func @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%n : i32), ^recurse
^recurse:
  %a = arith.subi %n, %one : i32
  %b = arith.subi %a, %one : i32
  %x = func.call @fibonacci(%a) : (i32) -> i32
  %y = func.call @fibonacci(%b) : (i32) -> i32
  %sum = arith.addi %x, %y : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %ten = arith.constant 10 : i32
  // CHECK: 55
  %f = func.call @fibonacci(%ten) : (i32) -> i32
  vector.print %f : i32

  // CHECK-NEXT: ( ( 14, 20 ), ( 30, 44 ) )
  %m = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %square = linalg.matmul ins(%m, %m : tensor<2x2xf32>, tensor<2x2xf32>)
                          outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %twice = arith.addf %square, %square : tensor<2x2xf32>
  %v = vector.transfer_read %twice[%c0, %c0], %zero : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>

  // CHECK-NEXT: ( 34, 74 )
  %none = arith.constant dense<0.0> : vector<2xf32>
  %rows = vector.multi_reduction <add>, %v, %none [1] : vector<2x2xf32> to vector<2xf32>
  vector.print %rows : vector<2xf32>

  // CHECK-NEXT: 28
  %buffer = memref.alloc() : memref<8xindex>
  scf.forall (%i) in (8) {
    memref.store %i, %buffer[%i] : memref<8xindex>
  }
  %total = affine.for %i = 0 to 8 iter_args(%sum = %c0) -> index {
    %each = affine.load %buffer[%i] : memref<8xindex>
    %next = arith.addi %sum, %each : index
    affine.yield %next : index
  }
  vector.print %total : index
  memref.dealloc %buffer : memref<8xindex>

  // CHECK-NEXT: 3025
  // CHECK-NEXT: 3.80295
  // CHECK-NEXT: 77.7817
  %two = arith.constant 2 : i32
  %power = math.ipowi %f, %two : i32
  vector.print %power : i32
  %real = arith.sitofp %f : i32 to f32
  %root = math.cbrt %real : f32
  vector.print %root : f32
  %z = complex.create %real, %real : complex<f32>
  %length = complex.abs %z : complex<f32>
  vector.print %length : f32
  return
}
