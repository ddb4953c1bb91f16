irscope_library(irscope_tensor PLAIN
  SOURCES Convert.cpp Files.cpp Npy.cpp NpyFormat.cpp NpzWriter.cpp Range.cpp Strided.cpp Tensor.cpp
  LINK irscope_system hwy::hwy PkgConfig::ZIP)
