irscope_library(irscope_dump MLIR
  SOURCES Assembler.cpp Body.cpp Dump.cpp Log.cpp Members.cpp Sameness.cpp Steps.cpp
  LINK irscope_companions irscope_formats PkgConfig::ARCHIVE)
