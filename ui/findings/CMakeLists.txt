irscope_library(irscope_ui_findings QT
  SOURCES FindingCard.cpp FindingsPanel.cpp
  LINK irscope_ui_parts)
