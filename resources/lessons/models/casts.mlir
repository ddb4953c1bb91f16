// Ways into int8 and out of it.
!int8 = !quant.uniform<i8:f32, 0.5:10>
!rows = !quant.uniform<i8:f32:0, {0.5, 0.02}>

func.func @quantize(%x: f32) -> !int8 {
  %stored = quant.qcast %x : f32 to !int8
  return %stored : !int8
}

func.func @dequantize(%stored: !int8) -> f32 {
  %x = quant.dcast %stored : !int8 to f32
  return %x : f32
}

func.func @dequantize_rows(%stored: tensor<2x3x!rows>) -> tensor<2x3xf32> {
  %x = quant.dcast %stored : tensor<2x3x!rows> to tensor<2x3xf32>
  return %x : tensor<2x3xf32>
}
