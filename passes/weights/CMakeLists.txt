irscope_library(irscope_weights MLIR
  SOURCES DynamicRange.cpp Hybrid.cpp HybridOps.cpp Passes.cpp TfToQuant.cpp
  LINK irscope_lower irscope_quant)
