find_package(Python3 REQUIRED)

foreach(name limits faults)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT
    "IRSCOPE=$<TARGET_FILE:irscope>;LLVM_TOOLS=${LLVM_TOOLS_BINARY_DIR};MLIR_VERSION=${LLVM_VERSION_MAJOR};IRSCOPE_SANITIZE=$<BOOL:${IRSCOPE_SANITIZE}>")
endforeach()
