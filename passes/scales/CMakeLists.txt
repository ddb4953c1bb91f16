irscope_library(irscope_scale_groups MLIR
  SOURCES ScaleGroups.cpp
  LINK irscope_quant)
irscope_library(irscope_scales MLIR
  SOURCES Account.cpp Arithmetic.cpp ConstantRules.cpp History.cpp Inquiry.cpp
    Places.cpp Products.cpp RangeRules.cpp RecurrentRules.cpp ScaleOrigin.cpp WorkedOutput.cpp
  LINK irscope_inspect irscope_lower irscope_scale_groups)
