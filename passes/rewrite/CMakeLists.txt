irscope_library(irscope_rewrite MLIR
  SOURCES Editor.cpp Journal.cpp PassRun.cpp Site.cpp Symbols.cpp
  LINK irscope_capture)
