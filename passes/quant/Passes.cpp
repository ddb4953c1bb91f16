#include "passes/quant/Passes.h"

namespace irscope {

std::vector<PassSpec> quantizationPasses() {
  std::vector<PassSpec> passes{importStats(),   prepareQuantize(),
                               defaultRanges(), postQuantize(),
                               modifyIoNodes(), removeCasts()};
  llvm::append_range(passes, strictCastPasses());
  return passes;
}

} // namespace irscope
