irscope_test(EditorTest QT LINK irscope_test_user)
add_dependencies(EditorTest irscope-engine)
