irscope_library(irscope_ui_page QT
  SOURCES Film.cpp Page.cpp page.qrc
  LINK irscope_ui_graph irscope_ui_timeline irscope_ui_workspace)
