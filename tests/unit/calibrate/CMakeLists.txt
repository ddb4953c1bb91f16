irscope_test(HistogramTest MLIR LINK irscope_calibrate)
