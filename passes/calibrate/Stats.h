#pragma once

#include "model/dialect/quantfork/QuantforkOps.h"
#include "passes/quant/Casts.h"

namespace irscope {

/// The quantfork.stats that alone reads a tensor, or null.
quantfork::StatisticsOp statsOn(mlir::Value tensor);

} // namespace irscope
