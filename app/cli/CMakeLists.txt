irscope_library(irscope_cli QT
  SOURCES Bisect.cpp Compare.cpp Completion.cpp Diff.cpp Explain.cpp
    Inspect.cpp InspectScales.cpp InspectTensor.cpp Invocation.cpp
    OpenWorkspace.cpp Output.cpp Run.cpp RunProgram.cpp Session.cpp
    Spool.cpp Steps.cpp Window.cpp Write.cpp
  LINK irscope_cost irscope_ui_document irscope_ui_graph irscope_ui_shell CLI11::CLI11)
set_source_files_properties(Invocation.cpp PROPERTIES
  COMPILE_DEFINITIONS IRSCOPE_VERSION="${PROJECT_VERSION}")
