irscope_program(bench-inference MLIR SOURCES BenchInference.cpp
  LINK irscope_catalog irscope_formats irscope_interp CLI11::CLI11)
irscope_program(bench-window QT SOURCES BenchWindow.cpp LINK irscope_ui_shell Qt6::Test)
add_dependencies(bench-window irscope-engine)
