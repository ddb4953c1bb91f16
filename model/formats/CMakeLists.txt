add_subdirectory(tflite)
add_subdirectory(graphdef)
add_subdirectory(savedmodel)
add_subdirectory(dump)

irscope_library(irscope_companions PLAIN SOURCES Companions.cpp)

irscope_library(irscope_formats MLIR
  SOURCES Limits.cpp MlirText.cpp OutputFile.cpp Read.cpp Write.cpp
  LINK irscope_graphdef irscope_savedmodel irscope_tflite)
