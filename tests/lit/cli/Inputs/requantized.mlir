!fine = tensor<2x!quant.uniform<i8:f32, 0.1>>
!coarse = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%x: !fine) -> !coarse {
  %sum = "tfl.add"(%x, %x) {fused_activation_function = "NONE"} : (!fine, !fine) -> !fine loc("sum")
  %y = "tfl.quantize"(%sum) {qtype = !coarse} : (!fine) -> !coarse loc("coarse")
  return %y : !coarse
}
