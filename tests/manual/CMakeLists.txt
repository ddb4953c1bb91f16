find_package(Python3 REQUIRED)
set(python ${CMAKE_COMMAND} -E env IRSCOPE=$<TARGET_FILE:irscope>
  LLVM_TOOLS=${LLVM_TOOLS_BINARY_DIR} ${Python3_EXECUTABLE} -B)

add_test(NAME manual COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
set_tests_properties(manual PROPERTIES TIMEOUT 600)

# These two targets write into docs/.
irscope_program(catalogue-page MLIR SOURCES CataloguePage.cpp LINK irscope_catalog)
add_custom_target(catalogue COMMAND catalogue-page > ${PROJECT_SOURCE_DIR}/docs/catalogue.md)
add_custom_target(screenshots COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/screenshots.py
  DEPENDS irscope)
