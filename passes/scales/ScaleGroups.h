#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace irscope {

/// Tensors that have one scale between them, or will once they are quantized.
struct ScaleGroup {
  /// In program order. A tensor's Quantize, Dequantize and range are among
  /// them: originOf() tells which values are one tensor.
  llvm::SmallVector<mlir::Value> tensors;
  /// The ops that tie them together by not rescaling, in program order.
  llvm::SmallVector<mlir::Operation *> ties;
  /// The op whose kernel dictates the scale, such as a Softmax; or null.
  mlir::Operation *fixedBy = nullptr;
  /// Null while all of the tensors are float.
  mlir::quant::QuantizedType scale;
  /// Whether it is one constant, such as a layer's weights or bias.
  bool isConstant = false;
};

/// Partitions a function's float32 and quantized tensors, in linear time.
/// Where the quantizer would requantize, or the types differ, a group ends. A
/// float constant that several groups read is in the last one's only, since
/// each would get a copy.
class ScaleGroups {
public:
  explicit ScaleGroups(mlir::func::FuncOp function);

  /// In the order of their first tensors.
  llvm::ArrayRef<ScaleGroup> all() const { return m_groups; }
  /// Null for a value of another type, or of another function.
  const ScaleGroup *of(mlir::Value value) const;

private:
  std::vector<ScaleGroup> m_groups;
  llvm::DenseMap<mlir::Value, unsigned> m_groupOf;
};

} // namespace irscope
