irscope_test(WorkspaceTest QT LINK irscope_test_user)
add_dependencies(WorkspaceTest irscope irscope-engine)
