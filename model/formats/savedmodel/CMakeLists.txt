irscope_proto(SavedModel)
irscope_library(irscope_savedmodel MLIR
  SOURCES ${PROTO_OUTPUT} Checkpoint.cpp Restores.cpp SavedModel.cpp Slices.cpp Table.cpp
    Variables.cpp
  LINK irscope_graphdef leveldb::leveldb PkgConfig::ISAL)
