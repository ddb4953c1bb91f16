irscope_library(irscope_rounding PLAIN
  SOURCES Rounding.cpp
  LINK irscope_kernels Eigen3::Eigen)
irscope_library(irscope_tune MLIR
  SOURCES Channels.cpp Clip.cpp Equalize.cpp Fix.cpp Graph.cpp LayerRows.cpp Needs.cpp Noise.cpp Passes.cpp
    Precision.cpp Ranges.cpp Report.cpp Target.cpp Tuning.cpp Walk.cpp Weights.cpp
  LINK irscope_calibrate irscope_rounding irscope_scale_groups)
