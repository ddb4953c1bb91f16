irscope_program(irscope-opt MLIR SOURCES main.cpp Driver.cpp LINK irscope_catalog)

# Parsing and printing numbers is mostly small allocations.
if(NOT IRSCOPE_SANITIZE)
  find_package(mimalloc CONFIG REQUIRED)
  target_link_libraries(irscope-opt PRIVATE mimalloc)
endif()
