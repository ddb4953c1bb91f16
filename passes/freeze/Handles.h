#pragma once

#include "model/dialect/tfgraph/Calls.h"

#include "llvm/ADT/SetVector.h"

/// Where the handles of a variable go, through calls, branches and loops.
namespace irscope::freeze {

struct HandleFlow {
  /// Every value that is a handle of the variable.
  llvm::SetVector<mlir::Value> handles;
  std::vector<mlir::Operation *> reads;
  /// The ops that assign, add or subtract a whole value, if they are allowed.
  std::vector<mlir::Operation *> writes;
  /// Another op that writes to the variable or hides what is done to it, or
  /// null.
  mlir::Operation *obstacle = nullptr;
  /// Of the obstacle: "writes to it".
  llvm::StringRef deed;
};

HandleFlow followHandles(llvm::ArrayRef<mlir::Value> starts,
                         const tf::Library &library, bool allowsWrites = false);

/// The functions that a call, an If, a Case or a While runs; else none.
llvm::SmallVector<mlir::Attribute, 2> functionsRunBy(mlir::Operation *op);

/// Removes handles that are only passed on, from every op and function.
void removeHandles(mlir::RewriterBase &rewriter,
                   const llvm::SetVector<mlir::Value> &handles);

} // namespace irscope::freeze
