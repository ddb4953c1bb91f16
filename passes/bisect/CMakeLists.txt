irscope_library(irscope_bisect MLIR
  SOURCES Bisect.cpp Divergence.cpp Rounding.cpp Scores.cpp
  LINK irscope_compare irscope_timeline)
