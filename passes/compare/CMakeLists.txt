irscope_library(irscope_compare MLIR
  SOURCES Activations.cpp Analysis.cpp Bench.cpp Blame.cpp Diagnosis.cpp Duet.cpp ErrorSum.cpp
    Fixable.cpp Measurement.cpp Pairing.cpp Phrases.cpp Report.cpp Rounding.cpp Weights.cpp
  LINK irscope_calibrate irscope_cost irscope_inspect irscope_scale_groups irscope_tune)
