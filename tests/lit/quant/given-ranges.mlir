// RUN: irscope-opt %s --tfl-default-quant="default-min=0 default-max=255 is-signed=true" | FileCheck %s --check-prefix=DEFAULT
// RUN: not irscope-opt %s --tfl-default-quant="default-min=2" 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: default-min must be less than default-max

// RUN: echo 'entries { name: "x" params { min_max { min: -1 max: 1 } } }' > %t
// RUN: echo 'entries { name_regex: "^den" params { min_max { max: 2 } } params { min_max { max: 3 } } meta { quantize_axis: 1 } }' >> %t
// RUN: irscope-opt %s --quant-import-stats=stats-file=%t | FileCheck %s --check-prefix=IMPORT
// RUN: echo 'entries { name: "x" params { min_max { min: 1 } } }' > %t
// RUN: not irscope-opt %s --quant-import-stats=stats-file=%t 2>&1 | FileCheck %s --check-prefix=REVERSED
// REVERSED: cannot read the ranges: the range of 'x' is not a finite minimum and maximum
// RUN: not irscope-opt %s --quant-import-stats --quant-test-stats='entries {' 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: cannot read the ranges:
!x = tensor<1x2xf32>

// DEFAULT-DAG: tensor<1x2x!quant.uniform<i8:f32, 1.000000e+00:-128>>
// DEFAULT-DAG: tensor<2x2x!quant.uniform<i8:f32, 1.000000e+00:-128>>
// DEFAULT-DAG: tensor<2x!quant.uniform<i32:f32, 1.000000e+00>>
// IMPORT: "quantfork.stats"(%arg0) <{layerStats = dense<[-1.000000e+00, 1.000000e+00]>
// IMPORT: %[[R:.*]] = "tfl.fully_connected"
// IMPORT-NEXT: "quantfork.stats"(%[[R]]) <{axis = 1 : i64, axisStats = dense<{{\[}}[0.000000e+00, 2.000000e+00], [0.000000e+00, 3.000000e+00]]>
func.func @main(%x: !x loc("x")) -> !x {
  %w = arith.constant dense<2.0> : tensor<2x2xf32>
  %b = arith.constant dense<1.0> : tensor<2xf32>
  %0 = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (!x, tensor<2x2xf32>, tensor<2xf32>) -> !x loc("dense")
  return %0 : !x
}
