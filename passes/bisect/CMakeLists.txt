irscope_library(irscope_bisect MLIR
  SOURCES Bisect.cpp Divergence.cpp Rounding.cpp
  LINK irscope_compare irscope_timeline)
