#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope {

inline constexpr size_t kMostOps = 2'000'000;
inline constexpr int kDeepestNesting = 500;
/// Aliases that each name the last one twice make a short file print for ever.
inline constexpr size_t kMostParts = 100'000'000;

/// What is said of IR that is over a limit.
std::string nestedTooDeep();
std::string tooManyParts();

mlir::LogicalResult checkLimits(mlir::ModuleOp module);

/// For MLIR, where aliases nest types and attributes without a bracket to show
/// for it.
mlir::LogicalResult checkTypeNesting(mlir::ModuleOp module);

} // namespace irscope
