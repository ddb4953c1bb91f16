#pragma once

#include "model/tensor/Tensor.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace irscope {

/// Runs a function on several samples, one op at a time, so that a layer can be
/// changed after its input is known. It keeps only the tensors that are still
/// to be read. An op that needs more than its operands, such as a loop, is left
/// out with all that depends on it.
class Walk {
public:
  using Batch = std::vector<Tensor>;

  /// With `ignoresCasts`, a model that is being quantized runs as in float.
  Walk(mlir::func::FuncOp function, llvm::ArrayRef<std::vector<Tensor>> inputs,
       bool ignoresCasts);

  /// Runs the ops before `op`.
  void advanceTo(mlir::Operation *op);
  /// One tensor for each sample, or one in all if it is the same in each. Empty
  /// when it was left out.
  Batch batchOf(mlir::Value value) const;
  /// Has the next op read `data` as this operand.
  void substitute(unsigned operand, Tensor data);
  size_t mostBytesHeld() const { return m_mostBytes; }

private:
  void run(mlir::Operation *op);
  void keep(mlir::Value value, Batch batch);
  void release(mlir::Value value);

  struct Kept {
    Batch batch;
    size_t readsLeft, bytes;
  };

  mlir::Operation *m_next;
  bool m_ignoresCasts;
  llvm::DenseMap<mlir::Value, Kept> m_kept;
  llvm::DenseMap<unsigned, Tensor> m_substitutes;
  size_t m_bytes = 0, m_mostBytes = 0;
};

} // namespace irscope
