#include "passes/calibrate/Passes.h"

namespace irscope {

std::vector<PassSpec> calibrationPasses() {
  return {calibrate(), narrowRanges()};
}

} // namespace irscope
