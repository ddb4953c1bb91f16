irscope_generated_dir(out)
set(headers)
foreach(schema Snapshot Timeline Requests Run Tensors Extract Course Scales Explain Compare Bisect)
  add_custom_command(OUTPUT ${out}/${schema}_generated.h
    COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --cpp-field-case-style lower --scoped-enums
      --gen-object-api --gen-name-strings --gen-compare -o ${out} ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.fbs
    DEPENDS ${schema}.fbs Snapshot.fbs)
  list(APPEND headers ${out}/${schema}_generated.h)
endforeach()

irscope_library(irscope_wire PLAIN
  SOURCES ${headers} Channel.cpp Describe.cpp Events.cpp Programs.cpp Sound.cpp Steps.cpp Verdicts.cpp)
