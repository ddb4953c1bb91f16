irscope_library(irscope_catalog MLIR
  SOURCES Catalog.cpp CatalogPass.cpp Dialects.cpp InlineGuard.cpp Plugins.cpp Presets.cpp
  LINK irscope_canonical irscope_composite irscope_verify irscope_calibrate irscope_tfquant irscope_tune
    irscope_weights
    irscope_flex irscope_formats irscope_freeze irscope_lower irscope_optimize irscope_quant irscope_quantfork irscope_rewrite irscope_tf irscope_tfl)
