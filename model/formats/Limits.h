#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope {

inline constexpr size_t kMostOps = 2'000'000;
inline constexpr int kDeepestNesting = 500;

/// What is said of a text whose brackets are nested past the limit.
std::string nestedTooDeep();

mlir::LogicalResult checkLimits(mlir::ModuleOp module);

/// For MLIR, where aliases nest types and attributes without a bracket to show
/// for it.
mlir::LogicalResult checkTypeNesting(mlir::ModuleOp module);

} // namespace irscope
