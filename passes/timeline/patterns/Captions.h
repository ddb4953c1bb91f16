#pragma once

#include "passes/timeline/patterns/Tracker.h"

namespace irscope {

/// "Replaced arith.addi with llvm.add."; empty when no op came or went.
std::string captionOf(const Tracker::Changes &changes);

/// A pattern's class without its namespaces and template arguments. One that
/// has no name of its own is called after `root`.
std::string shortNameOf(const mlir::Pattern &pattern, mlir::OperationName root);

/// The class with its template arguments; empty when it has none.
std::string longNameOf(const mlir::Pattern &pattern);

} // namespace irscope
