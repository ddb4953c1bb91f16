irscope_test(CompareTest MLIR LINK irscope_compare)
