add_test(NAME install
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES TIMEOUT 600)

irscope_test(PluginTest QT LINK irscope_ui_workspace)
add_dependencies(PluginTest DemoPlugin irscope-engine)
