# What the inspectors, the findings and the accuracy panel are made of.
irscope_library(irscope_ui_parts QT
  SOURCES Advisor.cpp ChannelPlot.cpp FindingText.cpp FindingView.cpp Page.cpp Parts.cpp Plot.cpp
    Rows.cpp Subject.cpp Wording.cpp
  LINK irscope_ui_document irscope_ui_style)
