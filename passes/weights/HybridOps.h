#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace irscope {

/// A kind of float op whose weights may be stored as integers.
struct HybridOp {
  /// Null for any other op.
  static const HybridOp *of(mlir::Operation *op);

  /// The operands that are weights.
  std::vector<unsigned> weights;
  /// The weights' axis that can have a scale for each channel, or -1.
  int channelAxis = -1;
  /// Whether its kernel reads the integers; else a Dequantize comes first.
  bool readsIntegers = true;
  /// Whether its kernel must be told to give its input a zero point.
  bool needsAsymmetricFlag = false;
};

/// Why the op cannot read the integers behind this operand, or would go wrong
/// on them in TFLite; nothing if it can.
std::optional<std::string> hybridObjection(mlir::OpOperand &weights);

/// "A=x,B=y", by the custom ops' codes; nothing if it has another form.
std::optional<llvm::StringMap<std::string>>
customOpSettings(llvm::StringRef text);

} // namespace irscope
