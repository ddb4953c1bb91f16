irscope_library(irscope_calibrate MLIR
  SOURCES Calibrate.cpp Histogram.cpp InPlace.cpp Narrow.cpp Passes.cpp Sampling.cpp
    Stats.cpp
  LINK irscope_quant)
