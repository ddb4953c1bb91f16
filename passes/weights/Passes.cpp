#include "passes/weights/Passes.h"

namespace irscope {

std::vector<PassSpec> weightPasses() {
  return {prepareDynamicRange(), quantizeWithHybrids(), decomposeHybrids(),
          tfToQuant()};
}

} // namespace irscope
