irscope_generated_dir(out)
add_custom_command(OUTPUT ${out}/Metadata_generated.h
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o ${out} ${CMAKE_CURRENT_SOURCE_DIR}/Metadata.fbs
  DEPENDS Metadata.fbs)

irscope_library(irscope_data PLAIN
  SOURCES ${out}/Metadata_generated.h Decode.cpp ImageFolder.cpp Metadata.cpp Preprocess.cpp
  LINK irscope_kernels PkgConfig::IMAGES)
