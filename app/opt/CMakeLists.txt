irscope_program(irscope-opt MLIR SOURCES main.cpp Driver.cpp LINK irscope_catalog)
