// A table is stored as int8, and only the rows that are picked are dequantized.
// RUN: irscope run %s --data random --pipeline tf-int8 | FileCheck %s
// RUN: irscope run %s --data random --pipeline 'quant-lift-quantizable-spots-as-functions-drq,quant-quantize-composite-functions{quantization-method=weight_only}' | FileCheck %s
// CHECK: 127 {{ *}}-3{{ |$}}
func.func @main(%at: tensor<1xi32>) -> tensor<1x2xf32> {
  %table = "tf.Const"() {value = dense<[[127.0, -3.2], [126.7, -2.8]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %row = "tf.ClipByValue"(%at, %zero, %one) : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<1xi32>
  %0 = "tf.GatherV2"(%table, %row, %zero) : (tensor<2x2xf32>, tensor<1xi32>, tensor<i32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
