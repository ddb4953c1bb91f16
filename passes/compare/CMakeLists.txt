irscope_library(irscope_compare MLIR
  SOURCES Analysis.cpp Bench.cpp Blame.cpp Diagnosis.cpp Duet.cpp ErrorSum.cpp Measurement.cpp
    Pairing.cpp Report.cpp Rounding.cpp Weights.cpp
  LINK irscope_cost irscope_inspect irscope_scale_groups)
