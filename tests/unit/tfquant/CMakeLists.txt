irscope_test(TfQuantTest MLIR LINK irscope_random_model)
