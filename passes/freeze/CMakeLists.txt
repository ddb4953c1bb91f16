irscope_library(irscope_freeze MLIR
  SOURCES Conds.cpp Functions.cpp Graphs.cpp Handles.cpp Loops.cpp Outline.cpp Passes.cpp
    State.cpp Variables.cpp
  LINK irscope_rewrite irscope_tf irscope_tfgraph irscope_tfl)
