irscope_library(irscope_tfquant_rewrites MLIR
  SOURCES BeforeLifting.cpp Bodies.cpp Casts.cpp Dumps.cpp Functions.cpp Layers.cpp Lift.cpp
    Optimize.cpp Quantize.cpp Ranges.cpp Weights.cpp
  LINK irscope_quant irscope_tf irscope_tfgraph protobuf::libprotobuf)
irscope_library(irscope_tfquant MLIR
  SOURCES Passes.cpp
  LINK irscope_lower irscope_tfquant_rewrites)
