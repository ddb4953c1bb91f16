if(NOT EXISTS ${IRSCOPE_SHARED}/corpus)
  return()
endif()
find_package(Python3 REQUIRED)

add_test(NAME conformance
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 1 canonicalize composite-functions fuse-tftext lower-quant-ops ops
    prepare-composite-functions shape-inference)
add_test(NAME conformance-const-fold
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 0.98 const-fold)
add_test(NAME conformance-optimize
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 0.94 optimize)
add_test(NAME conformance-optimize-others
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 0.98 optimize-batch-matmul optimize-broadcast-like optimize-op-order push-transpose)
add_test(NAME conformance-lower
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 1 prepare-tf prepare-tf-fake-quant support-passes)
add_test(NAME conformance-legalize
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 0.985 legalize-tf)
add_test(NAME conformance-dilated-conv
  COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
    --min 0.8 dilated-conv)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${script})
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ./with-tensorflow ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800
    ENVIRONMENT "IRSCOPE=$<TARGET_FILE:irscope>;IRSCOPE_SHARED=${IRSCOPE_SHARED}")
endforeach()
