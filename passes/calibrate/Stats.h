#pragma once

#include "model/dialect/common/Quantization.h"
#include "model/dialect/quantfork/QuantforkOps.h"

#include "mlir/IR/PatternMatch.h"

namespace irscope {

/// The quantfork.stats that alone reads a tensor, or null.
quantfork::StatisticsOp statsOn(mlir::Value tensor);
/// Notes one range for the whole tensor, in place of any that it has.
quantfork::StatisticsOp setRange(mlir::RewriterBase &rewriter,
                                 mlir::Value tensor, Range range);

} // namespace irscope
