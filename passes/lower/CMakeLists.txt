irscope_library(irscope_lower MLIR
  SOURCES BatchNorm.cpp Broadcasts.cpp Compounds.cpp ControlFlow.cpp Dilation.cpp Draft.cpp
    Einsum.cpp FakeQuant.cpp Functions.cpp Indexing.cpp KernelForms.cpp Layout.cpp Leftovers.cpp
    Limits.cpp Passes.cpp Products.cpp Reads.cpp Recurrent.cpp Shapes.cpp Simplify.cpp
    TensorLists.cpp Twins.cpp Windows.cpp Wrappers.cpp Xla.cpp
  LINK irscope_canonical irscope_fold irscope_interp irscope_rewrite irscope_tf irscope_tfgraph
    irscope_tfl protobuf::libprotobuf)
