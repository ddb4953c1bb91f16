irscope_program(irscope-jit MLIR SOURCES main.cpp Streams.cpp LINK MLIRExecutionEngineShared)
target_compile_definitions(irscope-jit PRIVATE
  IRSCOPE_RUNTIME_PREFIX="${LLVM_LIBRARY_DIR}/libmlir_"
  IRSCOPE_RUNTIME_SUFFIX=".so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
