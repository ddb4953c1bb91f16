irscope_library(irscope_requests MLIR
  SOURCES BisectRequests.cpp CompareRequests.cpp ExplainRequests.cpp Requests.cpp ScalesRequests.cpp
    Server.cpp
  LINK irscope_bisect irscope_compare irscope_explain irscope_extract irscope_inspect irscope_jit
    irscope_scales irscope_timeline)

irscope_program(irscope-engine MLIR SOURCES main.cpp LINK irscope_requests)
add_dependencies(irscope-engine irscope-jit)
