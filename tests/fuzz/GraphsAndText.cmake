# The readers of TensorFlow's formats, of text and of workspaces.

irscope_library(irscope_fuzz_mutator PLAIN SOURCES Mutator.cpp)
irscope_library(irscope_fuzz_lower MLIR SOURCES Lower.cpp MutateMessage.cpp
  LINK irscope_fuzz_harness irscope_fuzz_mutator)

function(irscope_mutating_fuzzer name flavour seeds)
  irscope_fuzzer(${name} ${flavour} LINK irscope_fuzz_mutator ${ARGN}
    SEEDS ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/graph_and_text_seeds.py ${seeds}
      $<TARGET_FILE:irscope-opt>)
endfunction()

irscope_mutating_fuzzer(FuzzGraphDef MLIR graphs irscope_fuzz_lower)
irscope_mutating_fuzzer(FuzzSavedModel MLIR saved_models irscope_fuzz_lower)
irscope_mutating_fuzzer(FuzzOps MLIR ops irscope_fuzz_lower)
irscope_mutating_fuzzer(FuzzMlirText MLIR texts irscope_fuzz_harness)
irscope_mutating_fuzzer(FuzzDump MLIR dumps irscope_fuzz_harness)
irscope_mutating_fuzzer(FuzzWorkspace QT workspaces irscope_ui_workspace)
