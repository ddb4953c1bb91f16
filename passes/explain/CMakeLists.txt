irscope_library(irscope_explain MLIR
  SOURCES Explainer.cpp Grid.cpp Islands.cpp Loops.cpp Offers.cpp Reach.cpp Requantizes.cpp
    Runtime.cpp Transposes.cpp Trial.cpp WeightFigures.cpp Weights.cpp WhyNot.cpp WideRanges.cpp
  LINK irscope_timeline)
