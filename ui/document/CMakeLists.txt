irscope_library(irscope_ui_document QT
  SOURCES Address.cpp Breakpoint.cpp Document.cpp Edits.cpp FileWatch.cpp Focus.cpp FrameSource.cpp
    Loader.cpp Marks.cpp Variants.cpp WriteFile.cpp
  LINK irscope_companions irscope_cost irscope_diff irscope_system irscope_ui_client)
