# See docs/fuzzing.md.

irscope_library(irscope_fuzz PLAIN SOURCES Scratch.cpp)
target_compile_definitions(irscope_fuzz PUBLIC IRSCOPE_SOURCE="${PROJECT_SOURCE_DIR}")
irscope_library(irscope_fuzz_entry PLAIN SOURCES Entry.cpp LINK irscope_fuzz)
if(IRSCOPE_SANITIZE)
  target_link_options(irscope_fuzz_entry INTERFACE -fsanitize=fuzzer)
else()
  target_sources(irscope_fuzz_entry PRIVATE Replay.cpp)
endif()
irscope_library(irscope_fuzz_harness MLIR SOURCES Harness.cpp LINK irscope_fuzz irscope_timeline)

# irscope_fuzzer(NAME PLAIN|MLIR|QT [SOURCES ...] LINK ... SEEDS command...) builds NAME.cpp, which
# defines fuzz::testOne(). The test NAME-seeds runs the command, with the folder to fill as its last
# argument, and the test NAME replays what is there.
function(irscope_fuzzer name flavour)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK;SEEDS" ${ARGN})
  irscope_program(${name} ${flavour} SOURCES ${name}.cpp ${ARG_SOURCES} LINK ${ARG_LINK})
  target_link_libraries(${name} PRIVATE irscope_fuzz_entry)
  set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds/${name})
  file(MAKE_DIRECTORY ${seeds})
  add_test(NAME ${name}-seeds COMMAND ${ARG_SEEDS} ${seeds})
  add_test(NAME ${name} COMMAND ${name} -runs=0 ${seeds})
  set_tests_properties(${name}-seeds PROPERTIES FIXTURES_SETUP ${name}-seeds TIMEOUT 600)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name}-seeds TIMEOUT 600)
endfunction()

irscope_library(irscope_fuzz_trees PLAIN SOURCES Mutations.cpp Tree.cpp Wire.cpp
  LINK irscope_fuzz irscope_wire flatbuffers::flatbuffers)
irscope_library(irscope_fuzz_engine MLIR SOURCES Served.cpp
  LINK irscope_fuzz_harness irscope_fuzz_trees irscope_requests)
irscope_program(MakeModelSeeds MLIR SOURCES MakeModelSeeds.cpp LINK irscope_extract irscope_fuzz_harness)
irscope_program(MakeWireSeeds MLIR SOURCES MakeWireSeeds.cpp LINK irscope_fuzz_engine)
find_package(Python3 REQUIRED)

set(models tests/unit/interp/data/reference_ops.tflite tests/data tests/lit/dialect/syntax.mlir)
set(more_models tests/lit/composite tests/lit/formats tests/lit/fusion tests/lit/lower tests/lit/weights)
list(TRANSFORM models PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM more_models PREPEND ${PROJECT_SOURCE_DIR}/)

irscope_fuzzer(FuzzTflite MLIR LINK irscope_fuzz_harness irscope_fuzz_trees
  SEEDS MakeModelSeeds .tflite ${models} ${more_models})
irscope_fuzzer(FuzzJson MLIR LINK irscope_fuzz_harness SEEDS MakeModelSeeds .json ${models})
irscope_fuzzer(FuzzData MLIR LINK irscope_fuzz_harness
  SEEDS ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/make_data_seeds.py)
irscope_fuzzer(FuzzRequests MLIR LINK irscope_fuzz_engine SEEDS MakeWireSeeds requests)
irscope_fuzzer(FuzzReplies PLAIN LINK irscope_cost irscope_diff irscope_fuzz_trees
  SEEDS MakeWireSeeds replies)

include(GraphsAndText.cmake)
