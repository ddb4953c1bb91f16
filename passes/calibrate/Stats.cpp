#include "passes/calibrate/Stats.h"

using namespace mlir;

namespace irscope {

using quantfork::StatisticsOp;

StatisticsOp statsOn(Value tensor) {
  return tensor.hasOneUse() ? dyn_cast<StatisticsOp>(*tensor.user_begin())
                            : nullptr;
}

StatisticsOp setRange(RewriterBase &rewriter, Value tensor, Range range) {
  auto ends =
      DenseElementsAttr::get(RankedTensorType::get({2}, rewriter.getF32Type()),
                             ArrayRef{float(range.min), float(range.max)});
  StatisticsOp stats = statsOn(tensor);
  if (stats) {
    rewriter.modifyOpInPlace(stats, [&] {
      stats.setLayerStatsAttr(ends);
      stats.removeAxisStatsAttr();
      stats.removeAxisAttr();
    });
    return stats;
  }
  rewriter.setInsertionPointAfterValue(tensor);
  stats = StatisticsOp::create(rewriter, tensor.getLoc(), tensor, ends, nullptr,
                               nullptr);
  rewriter.replaceAllUsesExcept(tensor, stats, stats);
  return stats;
}

} // namespace irscope
