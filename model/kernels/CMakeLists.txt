irscope_library(irscope_kernels PLAIN
  SOURCES Binary.cpp Checks.cpp Complex.cpp Convolution.cpp Detection.cpp Element.cpp Epilogue.cpp
    FixedPoint.cpp Generate.cpp Image.cpp IntegerLstm.cpp LayerMath.cpp Lstm.cpp MatMul.cpp
    Normalize.cpp PackedMatrices.cpp Parallel.cpp Patches.cpp Placement.cpp Quantize.cpp Rearrange.cpp
    Recurrent.cpp Reduce.cpp Rescaling.cpp Scatter.cpp Search.cpp Simd.cpp Slice.cpp Softmax.cpp
    Tables.cpp Unary.cpp Volume.cpp Window.cpp
  LINK irscope_tensor hwy::hwy TBB::tbb)
