irscope_library(irscope_fusion MLIR
  SOURCES Activations.cpp Arithmetic.cpp ByConstant.cpp Edits.cpp FuseArithmetic.cpp FusePad.cpp
    Layer.cpp Obstacles.cpp Parts.cpp QuantizedWeights.cpp Reshapes.cpp
  LINK irscope_fold)
irscope_library(irscope_optimize MLIR
  SOURCES Algebra.cpp Broadcasts.cpp Dense.cpp Formulas.cpp Indexing.cpp MatMul.cpp Passes.cpp
    Reorder.cpp Rows.cpp Sampling.cpp
  LINK irscope_canonical)
