# Builds on its own against MLIR, and needs nothing of irscope's.
cmake_minimum_required(VERSION 3.25)
project(demo-plugin LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddMLIR)

set(LLVM_TARGET_DEFINITIONS Demo.td)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE LLVM_TABLEGEN_FLAGS)
mlir_tablegen(DemoDialect.h.inc -gen-dialect-decls)
mlir_tablegen(DemoDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(DemoOps.h.inc -gen-op-decls)
mlir_tablegen(DemoOps.cpp.inc -gen-op-defs)

# It links no MLIR: it must use the copy in the program that loads it.
add_library(DemoPlugin MODULE Demo.cpp ${TABLEGEN_OUTPUT})
target_compile_features(DemoPlugin PRIVATE cxx_std_17)
target_include_directories(DemoPlugin SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
