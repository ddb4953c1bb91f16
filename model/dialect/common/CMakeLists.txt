# irscope_tablegen(FILE.td STEM:GENERATOR...) makes STEM.h.inc and STEM.cpp.inc with
# -gen-GENERATOR-decls and -defs, and appends them to TABLEGEN_OUTPUT.
function(irscope_tablegen definitions)
  irscope_generated_dir(out)
  file(RELATIVE_PATH out ${CMAKE_CURRENT_BINARY_DIR} ${out})
  set(LLVM_TABLEGEN_FLAGS -I${PROJECT_SOURCE_DIR} -I${MLIR_INCLUDE_DIRS})
  set(LLVM_TARGET_DEFINITIONS ${definitions})
  foreach(pair ${ARGN})
    string(REPLACE ":" ";" pair ${pair})
    list(POP_FRONT pair stem generator)
    mlir_tablegen(${out}/${stem}.h.inc -gen-${generator}-decls)
    mlir_tablegen(${out}/${stem}.cpp.inc -gen-${generator}-defs)
  endforeach()
  set(TABLEGEN_OUTPUT ${TABLEGEN_OUTPUT} PARENT_SCOPE)
endfunction()

irscope_tablegen(Interfaces.td Interfaces:op-interface AttrInterfaces:attr-interface)
irscope_library(irscope_dialect_common MLIR
  SOURCES ${TABLEGEN_OUTPUT} Constants.cpp Entry.cpp Foreign.cpp Interfaces.cpp Kept.cpp Labels.cpp
    Names.cpp Quantization.cpp Values.cpp
  LINK irscope_tensor irscope_tf_type)
