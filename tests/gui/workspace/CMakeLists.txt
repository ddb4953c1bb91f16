irscope_test(WorkspaceTest QT LINK irscope_test_user)
add_dependencies(WorkspaceTest irscope irscope-engine)

irscope_test(LessonsTest QT SOURCES Measures.cpp LINK irscope_test_user)
add_dependencies(LessonsTest irscope-engine)
