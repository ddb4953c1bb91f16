irscope_library(irscope_ui_client QT
  SOURCES Engine.cpp EngineProcess.cpp EngineThread.cpp Plugins.cpp
  LINK irscope_system irscope_wire)
