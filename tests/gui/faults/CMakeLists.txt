irscope_test(FaultsTest QT SOURCES Processes.cpp Storm.cpp LINK irscope_test_user)
add_dependencies(FaultsTest irscope irscope-engine)
