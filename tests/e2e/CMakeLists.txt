if(NOT EXISTS ${IRSCOPE_SHARED}/corpus)
  return()
endif()
find_package(Python3 REQUIRED)

# Each suite must reach `share`, of the cases that need a change.
function(conformance_test name share)
  add_test(NAME conformance-${name}
    COMMAND ${Python3_EXECUTABLE} ${IRSCOPE_SHARED}/tools/conformance --opt $<TARGET_FILE:irscope-opt>
      --min ${share} ${ARGN})
endfunction()

conformance_test(dialects 1 canonicalize lower-quant-ops ops shape-inference sparsifier)
conformance_test(composites 1 composite-functions fuse-tftext prepare-composite-functions)
conformance_test(const-fold 0.98 const-fold)
conformance_test(optimize 0.95 optimize)
conformance_test(optimize-others 0.98
  optimize-batch-matmul optimize-broadcast-like optimize-op-order push-transpose)
conformance_test(lower 1 prepare-tf prepare-tf-fake-quant support-passes)
conformance_test(legalize 0.985 legalize-tf)
conformance_test(dilated-conv 0.8 dilated-conv)
conformance_test(strict-qdq 0.95 quantize-strict-qdq)
conformance_test(quantize 1 default-quant-params import-quant-stats modify-io-nodes
  post-quantize prepare-quantize prepare-quantize-post-training quantize)
conformance_test(weights 1 decompose-hybrid-quantization prepare-quantize-dynamic-range
  quantize-dynamic-range tf-to-quant)
conformance_test(tf-quantizer 1 tfquant-add-dump-tensor tfquant-lift tfquant-quantize)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${script})
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ./with-tensorflow ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1800
    ENVIRONMENT "IRSCOPE=$<TARGET_FILE:irscope>;IRSCOPE_SHARED=${IRSCOPE_SHARED}")
endforeach()
