option(IRSCOPE_SANITIZE "Build under ASan and UBSan, and link the fuzz targets with libFuzzer" OFF)
if(NOT IRSCOPE_SANITIZE)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -fno-omit-frame-pointer -fsanitize=fuzzer-no-link
  -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unchecked.txt
  -fsanitize-coverage-allowlist=${PROJECT_SOURCE_DIR}/tests/fuzz/coverage.txt)
add_link_options(${sanitizers})

add_library(irscope_sanitizer_options OBJECT tests/support/SanitizerOptions.cpp)
link_libraries($<TARGET_OBJECTS:irscope_sanitizer_options>)
