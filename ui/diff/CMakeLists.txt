irscope_library(irscope_ui_diff QT
  SOURCES Brief.cpp CodeEdit.cpp Pairing.cpp SourceEditor.cpp SourceFile.cpp Subsequence.cpp Syntax.cpp
    SyntaxColor.cpp TextDiff.cpp TextPanel.cpp TextView.cpp Wrap.cpp
  LINK irscope_ui_document irscope_ui_style Qt6::Concurrent)

# Debian 12's dtl has an ill-formed member that we never call; this leaves it unparsed.
set_source_files_properties(Subsequence.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
