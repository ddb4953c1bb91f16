irscope_proto(Stats)
irscope_library(irscope_quant MLIR
  SOURCES ${PROTO_OUTPUT} Biases.cpp Boundary.cpp Casts.cpp DefaultRanges.cpp HalfConstants.cpp
    ImportStats.cpp KernelLimits.cpp Kernels.cpp NumericVerify.cpp Passes.cpp Phases.cpp
    PostQuantize.cpp Prepare.cpp Propagate.cpp Quantize.cpp QuantizeConstants.cpp Ranges.cpp
    Recipes.cpp Recurrent.cpp RedundantRanges.cpp Scales.cpp SharedConstants.cpp
    StrictCasts.cpp Weights.cpp WideActivations.cpp
  LINK irscope_fusion irscope_graphdef irscope_quantfork)
