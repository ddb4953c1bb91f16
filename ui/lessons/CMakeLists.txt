irscope_library(irscope_ui_lessons QT
  SOURCES Lessons.cpp NoteBar.cpp
  LINK irscope_ui_style irscope_ui_workspace)
