find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_path(LIT_TOOLS_DIR FileCheck
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
configure_file(lit.site.cfg.in lit.site.cfg @ONLY)
add_test(NAME lit COMMAND ${LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
