// RUN: irscope-opt %s --tfl-post-quantize=emit-quant-adaptor-ops=true | FileCheck %s --check-prefix=FLOAT
// RUN: irscope-opt %s --tfl-post-quantize | FileCheck %s --check-prefix=INT8
// RUN: irscope-opt %s --tfl-modify-io-nodes=test-io-types=int8,int8 | FileCheck %s --check-prefix=INT8
// RUN: irscope-opt %s --tfl-modify-io-nodes=test-io-types=uint8,uint8 | FileCheck %s --check-prefix=UINT8
// RUN: irscope-opt %s --tfl-post-quantize-remove-qdq | FileCheck %s --check-prefix=BARE
// RUN: irscope-opt %s --tfl-post-quantize=emit-quant-adaptor-ops=true --tfl-modify-io-nodes=test-io-types=int16,float32 --explain-refusals -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: not irscope-opt %s --tfl-modify-io-nodes=test-io-types=int8 2>&1 | FileCheck %s --check-prefix=USAGE
// WHY-DAG: its scale is kept, in case the model's inputs and outputs are made integers
// WHY-DAG: the model computes in int8 there, which cannot be passed as int16
// WHY-DAG: input 0 is also read in float
// WHY-DAG: the inputs and outputs of float_ops keep their types: it is not called main
// WHY-DAG: an input of integer_op stays float32: the model does not compute in int16 there
// USAGE: test-io-types wants two of
!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5:-3>>

// FLOAT-LABEL: @integer_op(%arg0: tensor<2xf32>) -> tensor<2xf32>
// INT8-LABEL: @integer_op(%arg0: tensor<2x!quant.uniform<i8:f32, 5.000000e-01:-3>>) -> tensor<2x!quant.uniform<i8
// INT8-NEXT: %[[R:.*]] = "tfl.relu"(%arg0)
// INT8-NEXT: return %[[R]]
// UINT8-LABEL: @integer_op(%arg0: tensor<2x!quant.uniform<u8:f32, 5.000000e-01:125>>) -> tensor<2x!quant.uniform<u8
// UINT8-NEXT: "tfl.quantize"
// UINT8-NEXT: "tfl.relu"
// UINT8-NEXT: "tfl.quantize"
func.func @integer_op(%x: !f) -> !f attributes {tf.entry_function = {inputs = "", outputs = ""}} {
  %0 = "tfl.quantize"(%x) {qtype = !q, volatile} : (!f) -> !q
  %1 = "tfl.relu"(%0) : (!q) -> !q
  %2 = "tfl.dequantize"(%1) : (!q) -> !f
  return %2 : !f
}

// FLOAT-LABEL: @float_ops
// FLOAT-NEXT: "tfl.quantize"
// FLOAT-NEXT: "tfl.dequantize"
// FLOAT-NEXT: "tfl.elu"
// FLOAT-NEXT: "tfl.sin"
// BARE-LABEL: @float_ops
// BARE-NEXT: "tfl.elu"(%arg0)
// BARE-NEXT: "tfl.sin"
func.func @float_ops(%x: !f) -> !f {
  %0 = "tfl.quantize"(%x) {qtype = !q, volatile} : (!f) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> !f
  %2 = "tfl.elu"(%1) : (!f) -> !f
  %3 = "tfl.quantize"(%2) {qtype = !q, volatile} : (!f) -> !q
  %4 = "tfl.dequantize"(%3) : (!q) -> !f
  %5 = "tfl.sin"(%4) : (!f) -> !f
  return %5 : !f
}

// Rounding that the model was trained with stays.
// BARE-LABEL: @trained
// BARE-NEXT: "tfl.quantize"
// INT8-LABEL: @trained(%arg0: tensor<2xf32>)
func.func @trained(%x: !f) -> (!f, !f) attributes {tf.entry_function = {inputs = "", outputs = ""}} {
  %0 = "tfl.quantize"(%x) {qtype = !q} : (!f) -> !q
  %1 = "tfl.dequantize"(%0) : (!q) -> !f
  return %1, %x : !f, !f
}
