irscope_library(irscope_tfquant MLIR
  SOURCES BeforeLifting.cpp Bodies.cpp Casts.cpp Dumps.cpp Functions.cpp Layers.cpp Lift.cpp
    Optimize.cpp Passes.cpp Quantize.cpp Ranges.cpp Weights.cpp
  LINK irscope_lower irscope_quant irscope_tf irscope_tfgraph protobuf::libprotobuf)
