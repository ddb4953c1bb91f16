irscope_library(irscope_ui_program QT
  SOURCES OutputPane.cpp ProgramPanel.cpp ProgramRun.cpp
  LINK irscope_ui_document irscope_ui_style)
