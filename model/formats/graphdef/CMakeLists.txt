# irscope_proto(STEM) compiles STEM.proto, and sets PROTO_OUTPUT.
function(irscope_proto stem)
  irscope_generated_dir(out)
  set(made ${out}/${stem}.pb.h ${out}/${stem}.pb.cc)
  add_custom_command(OUTPUT ${made}
    COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR}/generated
      ${CMAKE_CURRENT_SOURCE_DIR}/${stem}.proto
    DEPENDS ${stem}.proto)
  set(PROTO_OUTPUT ${made} PARENT_SCOPE)
endfunction()

irscope_proto(Graph)
irscope_library(irscope_graphdef MLIR
  SOURCES ${PROTO_OUTPUT} Arrays.cpp Attributes.cpp Body.cpp Endpoints.cpp Functions.cpp GraphDef.cpp
    Import.cpp Main.cpp Messages.cpp Origins.cpp Results.cpp Routing.cpp Topology.cpp
  LINK irscope_companions irscope_mapfile irscope_tf irscope_tfgraph protobuf::libprotobuf)
