irscope_test(UpstreamTest QT LINK irscope_test_user)
add_dependencies(UpstreamTest irscope-engine)
