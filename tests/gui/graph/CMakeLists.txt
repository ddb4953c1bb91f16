irscope_test(GraphPanelTest QT SOURCES Programs.cpp LINK irscope_ui_graph Qt6::Svg)
add_dependencies(GraphPanelTest irscope-engine)

irscope_test(ModelLayoutTest QT LINK irscope_test_layout irscope_ui_graph)
add_dependencies(ModelLayoutTest irscope-engine)

irscope_test(NavigationTest QT SOURCES Programs.cpp Viewer.cpp ../shell/User.cpp LINK irscope_ui_shell)
add_dependencies(NavigationTest irscope-engine)

irscope_test(GraphColoursTest QT SOURCES ../Vision.cpp LINK irscope_ui_graph)

irscope_test(BoxesTest QT SOURCES Viewer.cpp ../shell/User.cpp LINK irscope_ui_shell)
add_dependencies(BoxesTest irscope-engine)
