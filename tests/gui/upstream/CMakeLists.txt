irscope_test(UpstreamTest QT LINK irscope_test_user)
target_compile_definitions(UpstreamTest PRIVATE MLIR_VERSION=${LLVM_VERSION_MAJOR})
add_dependencies(UpstreamTest irscope-engine)
