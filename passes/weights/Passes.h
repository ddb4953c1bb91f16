#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// tfl-prepare-quantize-dynamic-range: gives weights scales, as a Quantize and
/// a Dequantize, or stores them as float16.
PassSpec prepareDynamicRange();
/// tfl-quantize, with the rewrites that let float ops read integer weights.
PassSpec quantizeWithHybrids();
/// tfl-decompose-hybrid-quantization: undoes those rewrites.
PassSpec decomposeHybrids();
/// tf-to-quant: records the ranges of fake quantization in quantfork's casts.
PassSpec tfToQuant();

std::vector<PassSpec> weightPasses();

} // namespace irscope
