irscope_library(irscope_ui_diff QT
  SOURCES Brief.cpp CodeEdit.cpp Pairing.cpp SourceEditor.cpp SourceFile.cpp Subsequence.cpp Syntax.cpp
    SyntaxColor.cpp TextDiff.cpp TextPanel.cpp TextView.cpp Wrap.cpp
  LINK irscope_ui_document irscope_ui_style Qt6::Concurrent)
