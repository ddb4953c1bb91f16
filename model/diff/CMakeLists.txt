irscope_library(irscope_diff PLAIN
  SOURCES Descents.cpp Diff.cpp Likeness.cpp Match.cpp OpPair.cpp
  LINK irscope_wire)
