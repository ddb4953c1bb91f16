#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace irscope::tf {

/// Whether `op` has one of these full names. Most tf ops need not be registered
/// for the graph-level code to handle them.
bool isOneOf(mlir::Operation *op, llvm::ArrayRef<llvm::StringRef> names);

/// Whether a TensorFlow 1 op of this name changes the variable that is its
/// first input.
bool writesReference(llvm::StringRef op);

/// Makes attributes of the properties of unregistered tf ops, so that they are
/// shown and the functions that they name count as used.
void exposeProperties(mlir::Operation *root);

/// Visits each mention of a function by `root` or by an op in it.
void forEachCallee(mlir::Operation *root,
                   llvm::function_ref<void(mlir::StringAttr)> visit);

/// The function that a plain call of any kind names; null for other ops.
mlir::FlatSymbolRefAttr calleeName(mlir::Operation *op);

/// Whether a fusion may replace the function as a whole.
bool isComposite(mlir::func::FuncOp function);

/// Replaces `from` with `to`, which may differ in shape. Readers that need the
/// old type get it from a tf.Identity, made at the insertion point.
void replaceKeepingTypes(mlir::RewriterBase &rewriter, mlir::Value from,
                         mlir::Value to);

/// A module's functions, and how often each is named. It stays right as long as
/// functions and calls are added and erased through it.
class Library {
public:
  explicit Library(mlir::ModuleOp module);

  /// Null unless `name` is a symbol of a function with a body of one block.
  mlir::func::FuncOp find(mlir::Attribute name) const;
  /// Whether anything but one op may run it.
  bool isShared(mlir::func::FuncOp function) const;
  bool isNamed(mlir::func::FuncOp function) const;
  bool isUnused(mlir::func::FuncOp function) const;
  /// Whether giving each call in it a copy of its callee would never end, or
  /// would make millions of ops.
  bool isTooLargeToExpand(mlir::func::FuncOp function);

  /// Makes a function that is new to the module private, and its name unique.
  void adopt(mlir::func::FuncOp function);
  mlir::func::FuncOp copy(mlir::RewriterBase &rewriter,
                          mlir::func::FuncOp function);
  /// Erases an op, or a function that is unused.
  void erase(mlir::RewriterBase &rewriter, mlir::Operation *op);
  /// Counts the functions that `op` and the ops in it name, `times` more.
  void count(mlir::Operation *op, int times);

  /// Why the call cannot be inlined, as a clause; empty when it can.
  std::string obstacleToInlining(mlir::Operation *call);
  /// Puts the callee's ops in the call's place, with the call's scope before
  /// their names, and erases a callee that nothing else runs. Returns the ops.
  std::vector<mlir::Operation *> inlineCall(mlir::RewriterBase &rewriter,
                                            mlir::Operation *call);

private:
  double expandedSize(mlir::func::FuncOp function, int depth);

  mlir::ModuleOp m_module;
  llvm::DenseMap<mlir::StringAttr, mlir::Operation *> m_symbols;
  llvm::DenseMap<mlir::StringAttr, int> m_uses;
  llvm::DenseMap<mlir::StringAttr, double> m_sizes;
  unsigned m_lastSuffix = 0;
};

} // namespace irscope::tf
