#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

/// tfl-prepare-quantize: gives each tensor a scale, as a Quantize and a
/// Dequantize after it. The ops still compute in float.
PassSpec prepareQuantize();
/// tfl-quantize: makes the ops between those casts compute in integers. The
/// phases of `hybridPhases` follow that, and come before constants are rounded.
PassSpec quantizeOps(
    std::function<std::vector<Phase>(const PassOptions &)> hybridPhases = {});
/// tfl-post-quantize: removes the casts that no integer op needed.
PassSpec postQuantize();
/// tfl-post-quantize-remove-qdq: the same, at the inputs and outputs too.
PassSpec removeCasts();
/// tfl-modify-io-nodes: makes the model's inputs and outputs integers.
PassSpec modifyIoNodes();
/// tfl-default-quant: gives one range to every tensor that has no scale.
PassSpec defaultRanges();
/// quant-import-stats: notes ranges that were measured elsewhere.
PassSpec importStats();
/// tfl-propagate-qsv, tfl-bias-quantizer and tfl-fuse-qdq: for a model whose
/// own casts say all that is to be quantized.
std::vector<PassSpec> strictCastPasses();

std::vector<PassSpec> quantizationPasses();

} // namespace irscope
