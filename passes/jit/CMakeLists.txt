irscope_library(irscope_jit MLIR
  SOURCES Lowering.cpp Program.cpp Start.cpp
  LINK irscope_timeline)
