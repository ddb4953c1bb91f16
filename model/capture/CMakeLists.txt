irscope_library(irscope_capture MLIR
  SOURCES Capture.cpp Counting.cpp Descriptions.cpp Drawn.cpp Families.cpp Listing.cpp
    References.cpp SharedTables.cpp Spelling.cpp Structure.cpp
  LINK irscope_dialect_common irscope_tfgraph irscope_wire)
