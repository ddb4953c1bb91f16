irscope_library(irscope_test_layout PLAIN SOURCES Graphs.cpp Measures.cpp
  LINK irscope_layout PkgConfig::GVC Qt6::Core)

irscope_test(LayoutTest PLAIN LINK irscope_test_layout)
irscope_test(OutlineTest PLAIN LINK irscope_test_layout)
irscope_test(NestsTest PLAIN LINK irscope_test_layout)
