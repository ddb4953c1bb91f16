irscope_test(DumpWindowTest QT LINK irscope_test_user)
add_dependencies(DumpWindowTest irscope-engine)
