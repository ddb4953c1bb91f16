#include "passes/quant/Passes.h"

namespace irscope {

std::vector<PassSpec> quantizationPasses() {
  return {importStats(),  prepareQuantize(), defaultRanges(),
          postQuantize(), modifyIoNodes(),   removeCasts()};
}

} // namespace irscope
