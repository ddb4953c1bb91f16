irscope_library(irscope_scale_groups MLIR
  SOURCES ScaleGroups.cpp
  LINK irscope_quant)
add_library(irscope_scales INTERFACE)
target_link_libraries(irscope_scales INTERFACE irscope_scale_groups)
