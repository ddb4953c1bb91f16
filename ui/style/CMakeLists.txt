irscope_library(irscope_ui_style QT
  SOURCES Controls.cpp Icons.cpp Marks.cpp OpSummary.cpp Settings.cpp Style.cpp TabBar.cpp TextLine.cpp
    Theme.cpp
  LINK irscope_resources irscope_system irscope_wire Qt6::Svg)
