// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true" --explain-refusals --verify-diagnostics | FileCheck %s
// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true disable-per-channel=true" | FileCheck %s --check-prefix=ONE
// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true activation-number-of-bits=16" | FileCheck %s --check-prefix=WIDE
// RUN: irscope-opt %s --tfl-prepare-quantize="post-training-quantize=true quantize-signed=true" --explain-rewrites -o /dev/null 2>&1 | FileCheck %s --check-prefix=SAYS
// RUN: not irscope-opt %s --tfl-prepare-quantize=activation-number-of-bits=5 2>&1 | FileCheck %s --check-prefix=BITS
// BITS: activation-number-of-bits must be 8, or 16
!x = tensor<1x2xf32>
!w = tensor<2x2xf32>
!v = tensor<2xf32>
#bytes = {layerStats = dense<[-64.0, 63.5]> : !v}
#unit = {layerStats = dense<[0.0, 1.0]> : !v}
#none = {fused_activation_function = "NONE"}
#dense = {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}

// CHECK-LABEL: @layer
// CHECK: i8<-127:127>:f32:0, {1.000000e+00,2.000000e+00}>
// CHECK: i32:f32:0, {5.000000e-01,1.000000e+00}>
// CHECK: "tfl.quantize"(%arg0) {{.*}}i8:f32, 5.000000e-01>>}> {volatile}
// ONE-LABEL: @layer
// ONE: i8<-127:127>:f32, 2.000000e+00>
// ONE: i32:f32, 1.000000e+00>
// WIDE-LABEL: @layer
// WIDE: i8<-127:127>:f32:0
// WIDE: "tfl.quantize"(%arg0) {{.*}}i16:f32, 0.00195318{{[0-9]*}}>
// SAYS-DAG: Gave input 0 scale 0.5, zero point 0. Its range, -64 to 63.5, is spread with zero over the 255 steps from -128 to 127.
// SAYS-DAG: Gave dense's weights 2 scales from 1 to 2.
// SAYS-DAG: Gave dense's bias 2 scales from 0.5 to 1.
func.func @layer(%x: !x) -> !x {
  %w = arith.constant dense<[[127.0, 1.0], [3.0, -254.0]]> : !w
  %b = arith.constant dense<1.0> : !v
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %1 = "tfl.fully_connected"(%0, %w, %b) <#dense> : (!x, !w, !v) -> !x loc("dense")
  return %1 : !x
}

// The bias is 2^30 - 1 steps once the first channel's weights are widened.
// CHECK-LABEL: @zeros
// CHECK: i8<-127:127>:f32:0, {0.1187{{[0-9]*}},3.937{{[0-9]*}}E-9}>
// CHECK: i32:f32:0, {9.3132{{[0-9]*}}E-10,3.087{{[0-9]*}}E-17}>
// CHECK: "tfl.quantize"(%arg0) {{.*}}i8:f32, 7.843{{[0-9]*}}E-9>
// SAYS-DAG: guard-bias-overflow: Widened
func.func @zeros(%x: !x) -> !x {
  %w = arith.constant dense<0.0> : !w
  %b = arith.constant dense<[1.0, 0.0]> : !v
  %0 = "quantfork.stats"(%x) {layerStats = dense<0.0> : !v} : (!x) -> !x
  %1 = "tfl.fully_connected"(%0, %w, %b) <#dense> : (!x, !w, !v) -> !x
  return %1 : !x
}

// The weights are shared; each layer needs a bias of its own.
// CHECK-LABEL: @shared
// CHECK: %[[W:.*]] = "tfl.dequantize"{{.*}}i8<-127:127>
// CHECK: %[[B2:.*]] = "tfl.dequantize"{{.*}}i32:f32:0, {0.0039
// CHECK: %[[B1:.*]] = "tfl.dequantize"{{.*}}i32:f32:0, {5.0
// CHECK: "tfl.fully_connected"(%{{.*}}, %[[W]], %[[B1]])
// CHECK: "tfl.fully_connected"(%{{.*}}, %[[W]], %[[B2]])
func.func @shared(%x: !x) -> !x {
  %w = arith.constant dense<127.0> : !w
  %b = arith.constant dense<1.0> : !v
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %1 = "tfl.fully_connected"(%0, %w, %b) <#dense> : (!x, !w, !v) -> !x
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  %3 = "tfl.fully_connected"(%2, %w, %b) <#dense> : (!x, !w, !v) -> !x
  return %3 : !x
}

// The concatenation's range reaches the input, but not past the Logistic.
// CHECK-LABEL: @concatenation
// CHECK: "tfl.quantize"(%arg0) {{.*}}i8:f32, 5.000000e-01>
// CHECK: %[[L:.*]] = "tfl.logistic"
// CHECK: %[[FIXED:.*]] = "tfl.quantize"(%[[L]]) {{.*}}3.906250e-03:-128>
// CHECK: "tfl.quantize"(%[[FIXED]]) {{.*}}i8:f32, 5.000000e-01>
// SAYS-DAG: Dropped the range measured for scores's result. TFLite's Logistic has a fixed scale.
// SAYS-DAG: the Concatenation's inputs must share its scale, so input 0 gets scale 0.5, zero point 0.
// SAYS-DAG: Concatenation's inputs must share its scale, so scores's result is requantized between scale 0.003906, zero point -128 and scale 0.5, zero point 0.
func.func @concatenation(%x: !x) -> !w {
  %0 = "quantfork.stats"(%x) <#unit> : (!x) -> !x
  %1 = "tfl.logistic"(%0) : (!x) -> !x loc("scores")
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  %3 = "tfl.concatenation"(%0, %2) {axis = 0 : i32, fused_activation_function = "NONE"} : (!x, !x) -> !w
  %4 = "quantfork.stats"(%3) <#bytes> : (!w) -> !w
  return %4 : !w
}

// The Minimum's scale would clip the input for its other reader.
// CHECK-LABEL: @needs_its_own_range
// CHECK: %[[OWN:.*]] = "tfl.quantize"(%arg0) {{.*}}i8:f32, 5.000000e-01>
// CHECK: "tfl.quantize"(%[[OWN]]) {{.*}}i8:f32, 0.0039
func.func @needs_its_own_range(%x: !x) -> (!x, !x) {
  %one = arith.constant dense<1.0> : !v
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %1 = "tfl.minimum"(%0, %one) : (!x, !v) -> !x
  %2 = "quantfork.stats"(%1) <#unit> : (!x) -> !x
  return %0, %2 : !x, !x
}

// CHECK-LABEL: @keeps_its_inputs_scale
// CHECK: %[[R:.*]] = "tfl.squeeze"
// CHECK-NEXT: "tfl.quantize"(%[[R]]) {{.*}}i8:f32, 5.000000e-01>
func.func @keeps_its_inputs_scale(%x: !x) -> !v {
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %1 = "tfl.squeeze"(%0) : (!x) -> !v
  %2 = "quantfork.stats"(%1) <#unit> : (!v) -> !v
  return %2 : !v
}

!u = tensor<1x2x!quant.uniform<u8:f32, 0.5:100>>
// CHECK-LABEL: @unsigned
// CHECK-NEXT: i8:f32, 5.000000e-01:-28>
func.func @unsigned(%x: !x) -> (!x, !u) {
  %0 = "tfl.quantize"(%x) {qtype = !u} : (!x) -> !u
  %1 = "tfl.dequantize"(%0) : (!u) -> !x
  // expected-remark @+1 {{its uint8 values are read as they are}}
  %2 = "tfl.quantize"(%x) {qtype = !u} : (!x) -> !u
  return %1, %2 : !x, !u
}

!tiny = tensor<2x2x!quant.uniform<i8:f32, 1.0e-12>>
!channels = tensor<1x2x!quant.uniform<i8:f32:1, {1.0, 2.0}>>
func.func @refusals(%x: !x, %integers: !tiny, %channels: !channels) -> (!x, !v) {
  %mask = arith.constant dense<[0.0, 0xFF800000]> : !v
  %elided = arith.constant dense_resource<__elided__> : !v
  %b = arith.constant dense<1.0> : !v
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %w = "tfl.dequantize"(%integers) : (!tiny) -> !w
  // expected-remark @+1 {{its bias 1 does not fit in int32 at scale 5e-13}}
  %1 = "tfl.fully_connected"(%0, %w, %b) <#dense> : (!x, !w, !v) -> !x
  // expected-remark @+1 {{its constant holds a NaN or an infinity}}
  %2 = "tfl.add"(%1, %mask) <#none> : (!x, !v) -> !x
  // expected-remark @+1 {{the values of its constant are not available}}
  %3 = "tfl.add"(%2, %elided) <#none> : (!x, !v) -> !x
  // expected-remark @+1 {{is not a finite minimum and maximum}}
  %4 = "quantfork.stats"(%3) {layerStats = dense<[0.0, 0x7FC00000]> : !v} : (!x) -> !x
  %5 = "tfl.dequantize"(%channels) : (!channels) -> !x
  // expected-remark @+1 {{has a scale for each channel, which the Squeeze cannot pass on}}
  %6 = "tfl.squeeze"(%5) : (!x) -> !v
  return %4, %6 : !x, !v
}

// Only the layer whose bias is too large gets coarser weights.
// CHECK-LABEL: @shared_weights_and_a_large_bias
// CHECK: %[[FINE:.*]] = "tfl.dequantize"{{.*}}i8<-127:127>:f32:0, {1.000000e+00,1.000000e+00}
// CHECK: %[[COARSE:.*]] = "tfl.dequantize"{{.*}}i8<-127:127>:f32:0, {18.6{{[0-9]*}},18.6
// CHECK: "tfl.fully_connected"(%{{.*}}, %[[COARSE]],
// CHECK: "tfl.fully_connected"(%{{.*}}, %[[FINE]],
// SAYS-DAG: Widened a copy of large's weights
func.func @shared_weights_and_a_large_bias(%x: !x) -> (!x, !x) {
  %w = arith.constant dense<127.0> : !w
  %large = arith.constant dense<1.0e10> : !v
  %small = arith.constant dense<1.0> : !v
  %0 = "quantfork.stats"(%x) <#bytes> : (!x) -> !x
  %1 = "tfl.fully_connected"(%0, %w, %large) <#dense> : (!x, !w, !v) -> !x loc("large")
  %2 = "tfl.fully_connected"(%0, %w, %small) <#dense> : (!x, !w, !v) -> !x
  return %1, %2 : !x, !x
}

// CHECK-LABEL: @mask
// CHECK-NOT: tfl.quantize
// CHECK: return
// SAYS-DAG: reaches a stand-in for infinity
func.func @mask(%x: !x) -> !x {
  %mask = arith.constant dense<[0.0, -3.4e38]> : !v
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-3.4e38, 1.0]> : !v} : (!x) -> !x
  %1 = "tfl.maximum"(%0, %mask) : (!x, !v) -> !x
  return %1 : !x
}

!nibbles = tensor<1x2x!quant.uniform<u8<0:15>:f32, 0.5:3>>
// CHECK-LABEL: @four_bits_returned_twice
// CHECK: %[[Q:.*]] = "tfl.quantize"{{.*}}i8<-8:7>:f32, 5.000000e-01:-5>
// CHECK: %[[D:.*]] = "tfl.dequantize"(%[[Q]])
// CHECK: return %[[D]], %[[D]]
func.func @four_bits_returned_twice(%x: !x) -> (!x, !x) {
  %0 = "tfl.relu"(%x) : (!x) -> !x
  %1 = "tfl.quantize"(%0) {qtype = !nibbles} : (!x) -> !nibbles
  %2 = "tfl.dequantize"(%1) : (!nibbles) -> !x
  return %0, %2 : !x, !x
}

// CHECK-LABEL: @channels_move
// CHECK: %[[R:.*]] = "tfl.reshape"
// CHECK-NEXT: "tfl.quantize"(%[[R]]) {{.*}}tensor<2x1x!quant.uniform<i8:f32:0, {1.0
func.func @channels_move(%x: !channels) -> tensor<2x1xf32> {
  %shape = arith.constant dense<[2, 1]> : tensor<2xi32>
  %0 = "tfl.dequantize"(%x) : (!channels) -> !x
  %1 = "tfl.reshape"(%0, %shape) : (!x, tensor<2xi32>) -> tensor<2x1xf32>
  return %1 : tensor<2x1xf32>
}

!low = tensor<1x2x!quant.uniform<u8:f32, 1.0:255>>
!high = tensor<1x2x!quant.uniform<u8:f32, 1.0>>
// CHECK-LABEL: @uint8_concatenation
// CHECK-NOT: tfl.quantize
// CHECK: %[[C:.*]] = "tfl.concatenation"
// CHECK-NEXT: "tfl.quantize"(%[[C]]) {{.*}}u8:f32, 2.000000e+00:127>
func.func @uint8_concatenation(%a: !low, %b: !high) -> !w {
  %0 = "tfl.dequantize"(%a) : (!low) -> !x
  %1 = "tfl.dequantize"(%b) : (!high) -> !x
  %2 = "tfl.concatenation"(%0, %1) {axis = 0 : i32, fused_activation_function = "NONE"} : (!x, !x) -> !w
  return %2 : !w
}
