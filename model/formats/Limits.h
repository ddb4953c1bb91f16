#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace irscope {

inline constexpr size_t kMostOps = 2'000'000;
inline constexpr int kDeepestNesting = 500;
/// A call stack is a chain of locations, and may well be long.
inline constexpr int kDeepestLocation = 10 * kDeepestNesting;
/// Aliases that each name the last one twice make a short file print for ever.
inline constexpr size_t kMostParts = 100'000'000;

/// What is said of IR that is over a limit.
inline std::string tooManyOps() {
  return "it has over 2 million ops, which is the limit";
}
std::string nestedTooDeep();
std::string locationTooDeep();
std::string tooManyParts();

mlir::LogicalResult checkLimits(mlir::ModuleOp module);

/// For MLIR, where aliases nest types and attributes without a bracket to show
/// for it.
mlir::LogicalResult checkTypeNesting(mlir::ModuleOp module);
/// For bytecode; text is measured before it is parsed.
mlir::LogicalResult checkLocations(mlir::ModuleOp module);

} // namespace irscope
