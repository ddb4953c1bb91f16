irscope_test(ArithmeticTest MLIR LINK irscope_scales)
irscope_test(ScaleOriginTest MLIR LINK irscope_scales)
