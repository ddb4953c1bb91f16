#pragma once

#include "model/dialect/tfgraph/SavedModelOps.h"
#include "passes/freeze/Handles.h"

namespace irscope::freeze {

/// Gives the variables that a model writes to TFLite, which keeps their values
/// from one run to the next.
class State {
public:
  explicit State(tf::Library &library) : m_library(library) {}

  static bool canHold(saved_model::GlobalTensorOp global);
  /// Makes `entries` give the variable its saved value before their first run.
  void initialize(mlir::RewriterBase &rewriter,
                  saved_model::GlobalTensorOp global,
                  llvm::ArrayRef<mlir::Value> entries);
  /// The variable's value just before `op`.
  mlir::Value read(mlir::RewriterBase &rewriter,
                   saved_model::GlobalTensorOp global, mlir::Operation *op);
  /// Returns the op that takes the place of `write`.
  mlir::Operation *replaceWrite(mlir::RewriterBase &rewriter,
                                saved_model::GlobalTensorOp global,
                                mlir::Operation *write);

private:
  mlir::Value handleIn(mlir::RewriterBase &rewriter,
                       saved_model::GlobalTensorOp global, mlir::Block *block);

  tf::Library &m_library;
  mlir::func::FuncOp m_initializer;
  llvm::DenseSet<mlir::Block *> m_initialized;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::Block *>, mlir::Value>
      m_handles;
};

} // namespace irscope::freeze
