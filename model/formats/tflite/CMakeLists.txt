irscope_generated_dir(out)
set(headers ${out}/Schema_generated.h ${out}/Schema_bfbs_generated.h)
add_custom_command(OUTPUT ${headers}
  COMMAND flatbuffers::flatc --cpp --scoped-enums --gen-all --bfbs-gen-embed --no-warnings
    -o ${out} ${CMAKE_CURRENT_SOURCE_DIR}/Schema.fbs
  DEPENDS Schema.fbs Options.fbs)

irscope_library(irscope_tflite MLIR
  SOURCES ${headers} Appended.cpp Archive.cpp Builtins.cpp ControlEdges.cpp CustomOptions.cpp
    JsonWeights.cpp Options.cpp Original.cpp Tables.cpp TensorRecord.cpp Tolerate.cpp Versions.cpp
    ReadJson.cpp ReadModel.cpp ReadOperator.cpp ReadSubgraph.cpp ReadTensors.cpp Scan.cpp Source.cpp
    Buffers.cpp Foreign.cpp Sink.cpp TensorFlowOps.cpp TensorTable.cpp Vhlo.cpp WriteJson.cpp
    WriteModel.cpp WriteOperator.cpp WriteTensor.cpp
  LINK irscope_graphdef irscope_tfl irscope_quantfork flatbuffers::flatbuffers)
