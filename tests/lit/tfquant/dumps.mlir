// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions --quant-add-dump-tensor-op=debugger_type=float_per_layer | FileCheck %s
// RUN: irscope-opt %s --quant-lift-quantizable-spots-as-functions --quant-add-dump-tensor-op=debugger_type=int_per_layer --quant-remove-dump-tensor-op --symbol-dce | FileCheck %s --check-prefix=REMOVED

// Running, calibrating and inspecting a model write nothing where its dump points.
// RUN: rm -rf %t && mkdir -p %t/dumps && sed 's|FOLDER|%t/dumps|' %s > %t/model.mlir
// RUN: irscope run %t/model.mlir --data random --all-tensors -o %t/float.npz
// RUN: irscope run %t/model.mlir --data random --pipeline tf-int8 --disable quant-remove-dump-tensor-op -o %t/int8.npz
// RUN: irscope inspect %t/model.mlir --data random --tensor dense/MatMul
// RUN: rmdir %t/dumps

// The result opens again and gives the same outputs, but is no TFLite model.
// RUN: irscope convert %t/model.mlir --data random --pipeline tf-int8 -o %t/int8.mlir
// RUN: irscope run %t/int8.mlir --data random -o %t/again.npz
// RUN: irscope inspect %t/int8.mlir --json | FileCheck %s --check-prefix=RESULT
// RUN: not irscope convert %t/int8.mlir -o %t/int8.tflite 2>&1 | FileCheck %s --check-prefix=TFLITE
// RESULT: "tf.PartitionedCall": 3
// TFLITE: Write it as .mlir, or convert the float model with --pipeline int8
!row = tensor<1x2xf32>
!square = tensor<2x2xf32>

// CHECK: %[[LAYER:[^ ]+]] = {{.*}}f = @composite_matmul_fn_1}> {_tfl_quant_trait
// CHECK-NEXT: "tf.DumpTensor"(%[[LAYER]]) {{.*}}"quantized_tensor_data.pb", func_name = "main", {{.*}}node_name = "dense/MatMul"
// CHECK-NEXT: %[[TWIN:[^ ]+]] = {{.*}}f = @composite_matmul_fn_1_0}> :
// CHECK-NEXT: "tf.DumpTensor"(%[[TWIN]]) {{.*}}"unquantized_tensor_data.pb"
// CHECK: "tf.Tanh"(%[[TWIN]])
// REMOVED-NOT: {{DumpTensor|fn_1_0}}
// REMOVED: f = @composite_matmul_fn_1}
// REMOVED-NOT: {{DumpTensor|fn_1_0}}
func.func @main(%x: !row) -> !row {
  %w = "tf.Const"() {value = dense<[[1.0, 2.0], [3.0, 4.0]]> : !square} : () -> !square
  %0 = "tf.MatMul"(%x, %w) : (!row, !square) -> !row loc("dense/MatMul")
  %1 = "tf.Tanh"(%0) : (!row) -> !row
  "tf.DumpTensor"(%1) {enabled = true, file_name = "values.pb", log_dir_path = "FOLDER"} : (!row) -> ()
  return %1 : !row
}
