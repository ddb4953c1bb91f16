#pragma once

#include "passes/rewrite/PassSpec.h"

namespace irscope {

// The fixes, each for one tensor. See Fix.h for their places in a pipeline.
PassSpec fixFloat();
PassSpec fixInt16();
PassSpec fixPerChannel();
PassSpec fixClip();
PassSpec fixEqualize();

// What int8-tuned adds to int8, in order.
/// tune-baseline: scores plain int8 on the samples that are set aside.
PassSpec tuneBaseline();
/// tune-graph: swaps ops for ones that round less.
PassSpec tuneGraph();
/// tune-channels: equalizes channels, before calibration.
PassSpec tuneChannels();
/// tune-ranges: replaces the calibrated ranges.
PassSpec tuneRanges();
/// tune-weights: rounds weights and corrects biases, once they have scales.
PassSpec tuneWeights();
/// tune-report: scores the quantized model against the baseline.
PassSpec tuneReport();

std::vector<PassSpec> tuningPasses();

} // namespace irscope
