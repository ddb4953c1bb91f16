// What MLIR's verifier lets through, and would hang or overflow a pass.

// RUN: not irscope inspect %s --pipeline float --chunk 0 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: not irscope inspect %s --pipeline float --chunk 1 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: not irscope inspect %s --pipeline float --chunk 2 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: not irscope inspect %s --pipeline float --chunk 3 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: irscope inspect %s --chunk 4
// RUN: not irscope inspect %s --chunk 5 2>&1 | FileCheck %s --check-prefix=VIEW-ONLY
// RUN: not irscope run %s --chunk 6 --data random 2>&1 | FileCheck %s --check-prefix=ODD
// RUN: not irscope inspect %s --chunk 7 2>&1 | FileCheck %s --check-prefix=EMPTY
// RUN: irscope render %s --chunk 8 -o %t.dot
// RUN: irscope inspect %s --chunk 9 --ops | FileCheck %s --check-prefix=NO-VALUE
// EMPTY: reference to invalid result number
// VIEW-ONLY: 'tf_executor.graph' op requires one region
// ODD: no data
// CYCLE: 'tf.Identity' op reads a value before it is computed
// LARGE: a tensor has an impossibly large shape

%0 = "tf.Identity"(%0) : (tensor<i1>) -> tensor<i1>
"tf.If"(%0) {then_branch = @f, else_branch = @f} : (tensor<i1>) -> ()

// -----

func.func @in_an_unknown_op() {
  "tf.Mystery"() ({
    %0 = "tf.Identity"(%1) : (tensor<i1>) -> tensor<i1>
    %1 = "tf.Identity"(%0) : (tensor<i1>) -> tensor<i1>
  }) : () -> ()
  return
}

// -----

func.func @never_reached() {
  return
^first:
  %0 = "tf.Identity"(%1) : (tensor<i1>) -> tensor<i1>
  return
^second:
  %1 = "tf.Identity"(%0) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @too_large(%x: tensor<0x4294967296x4294967296xf32>) {
  return
}

// -----

func.func @blocks_in_any_order(%x: tensor<i1>) -> tensor<i1> {
  cf.br ^first
^second:
  %1 = "tf.Identity"(%0) : (tensor<i1>) -> tensor<i1>
  return %1 : tensor<i1>
^first:
  %0 = "tf.Identity"(%x) : (tensor<i1>) -> tensor<i1>
  cf.br ^second
}

// -----

func.func @beside_foreign_syntax() {
  "tf_executor.graph"() : () -> ()
  some.thing 1 : i32
  return
}

// -----

func.func @odd_width() -> tensor<2xi24> {
  %0 = "tf.Const"() {value = dense<1> : tensor<2xi24>} : () -> tensor<2xi24>
  return %0 : tensor<2xi24>
}

// -----

func.func @empty_group_of_results() {
  some.thing
  %none:0 = some.thing : i32
  %0 = arith.addi %none, %none : i32
  return
}

// -----

func.func @linked_op_without_its_operands() {
  some.thing
  %0 = "vector.transfer_read"() : () -> i32
  return
}

// -----

// NO-VALUE: tf.AddV2
func.func @constants_without_values() {
  some.thing
  %0 = "arith.constant"() : () -> tensor<6xf32>
  %1 = "arith.constant"() : () -> i32
  %2 = "tf.AddV2"(%0, %0) : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  %3 = arith.addi %1, %1 : i32
  return
}
