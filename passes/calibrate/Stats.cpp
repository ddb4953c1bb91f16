#include "passes/calibrate/Stats.h"

using namespace mlir;

namespace irscope {

using quantfork::StatisticsOp;

StatisticsOp statsOn(Value tensor) {
  return tensor.hasOneUse() ? dyn_cast<StatisticsOp>(*tensor.user_begin())
                            : nullptr;
}

} // namespace irscope
