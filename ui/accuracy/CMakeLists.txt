irscope_library(irscope_ui_accuracy QT
  SOURCES AccuracyPanel.cpp CauseCard.cpp CoursePlot.cpp Headline.cpp LossJob.cpp Prompt.cpp
    ReportView.cpp Wording.cpp
  LINK irscope_ui_parts)
