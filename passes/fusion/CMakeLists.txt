# What the folding and canonicalizing passes use too.
set(shared Activations.cpp Arithmetic.cpp ByConstant.cpp Edits.cpp FuseArithmetic.cpp FusePad.cpp
  Layer.cpp Obstacles.cpp Parts.cpp QuantizedWeights.cpp Reshapes.cpp)
irscope_library(irscope_fusion MLIR SOURCES ${shared} LINK irscope_fold)

# Every other file here, so that a new rewrite needs no line.
file(GLOB others RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM others ${shared})
irscope_library(irscope_optimize MLIR SOURCES ${others} LINK irscope_canonical)
