add_subdirectory(tflite)
add_subdirectory(graphdef)
add_subdirectory(savedmodel)
add_subdirectory(dump)

irscope_library(irscope_mapfile MLIR SOURCES MapFile.cpp LINK irscope_system)

irscope_library(irscope_formats MLIR
  SOURCES Bytecode.cpp Limits.cpp MlirText.cpp OutputFile.cpp PlainText.cpp Read.cpp RunLines.cpp
    Soundness.cpp TextLimits.cpp Write.cpp
    tolerant/Attributes.cpp tolerant/Signature.cpp tolerant/Spelling.cpp tolerant/Statements.cpp
    tolerant/Tokens.cpp tolerant/Tolerant.cpp tolerant/Translation.cpp tolerant/Wiring.cpp
  LINK irscope_graphdef irscope_opt_command irscope_savedmodel irscope_tflite)
