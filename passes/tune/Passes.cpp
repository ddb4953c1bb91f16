#include "passes/tune/Passes.h"

namespace irscope {

std::vector<PassSpec> tuningPasses() {
  return {fixFloat(),    fixInt16(),     fixPerChannel(), fixClip(),
          fixEqualize(), tuneBaseline(), tuneGraph(),     tuneChannels(),
          tuneRanges(),  tuneWeights(),  tuneReport()};
}

} // namespace irscope
