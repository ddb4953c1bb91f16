irscope_library(irscope_interp MLIR
  SOURCES ArrayOps.cpp Bindings.cpp Call.cpp ControlOps.cpp Input.cpp IntegerLayers.cpp
    Interpreter.cpp Keys.cpp LayerOps.cpp MathOps.cpp Program.cpp RandomData.cpp RecurrentOps.cpp Run.cpp Samples.cpp
    SearchOps.cpp
  LINK irscope_data irscope_dialect_common irscope_kernels irscope_tfgraph)
