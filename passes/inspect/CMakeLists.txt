irscope_library(irscope_inspect MLIR
  SOURCES Elements.cpp Inspector.cpp QuantFigures.cpp Save.cpp Site.cpp Slice.cpp
    SparseStorage.cpp Sparsity.cpp Statistics.cpp Summary.cpp Sweep.cpp ValueSource.cpp
  LINK irscope_formats irscope_run)
