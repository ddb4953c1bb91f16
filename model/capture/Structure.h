#pragma once

#include "model/wire/Snapshot_generated.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

/// The regions, branches, effects and symbols of ops of any dialect.
namespace irscope {

/// "body", "then", "case 3", else "region 2".
std::string regionName(mlir::Region &region);
/// Whether it is known to be a graph region.
bool isUnordered(mlir::Region &region);
/// "yield", or "yield 1" among several.
std::string exitLabel(mlir::OpOperand &use);

/// "true", "default", "3"; empty for an op's only successor.
std::string successorLabel(mlir::Operation *branch, unsigned successor);
/// A value is null when the branch itself makes it.
std::vector<mlir::Value> passedTo(mlir::Operation *branch, unsigned successor);

/// `inside` is the strongest effect of the ops in its regions.
wire::Effect effectOf(mlir::Operation *op, wire::Effect inside);

/// Unlike MLIR's own look-up, it sees through ops of unknown dialects.
class SymbolFinder {
public:
  /// Null when no op around `from` holds the symbol.
  mlir::Operation *find(mlir::Operation *from, mlir::SymbolRefAttr symbol);

private:
  mlir::Operation *findIn(mlir::Operation *table, mlir::StringAttr name);

  llvm::DenseMap<mlir::Operation *,
                 llvm::DenseMap<mlir::StringAttr, mlir::Operation *>>
      m_tables;
};

} // namespace irscope
