#pragma once

#include "passes/fusion/Layer.h"
#include "passes/rewrite/Rewrite.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace irscope {

/// A tensor that an op adds to a sum of products, and that so has their scale.
struct Bias {
  /// Null while a factor has no scale, or if the factors' channels differ.
  mlir::quant::QuantizedType scale(bool floatSteps = false) const;

  mlir::OpOperand *use;
  /// The scales of what is multiplied.
  llvm::SmallVector<mlir::quant::QuantizedType, 2> factors;
  double constantFactor = 1;
};

/// Those of a layer, an LSTM or an SVDF, where they are not left out.
llvm::SmallVector<Bias, 1> biasesOf(mlir::Operation *op);
bool isBias(mlir::OpOperand &use);

/// A refusal if a constant bias cannot be stored with this scale.
std::optional<Outcome> refuseIfTooLarge(const Bias &bias,
                                        mlir::quant::QuantizedType scale);
/// Gives a constant bias its scale.
Outcome scaleBias(const Bias &bias, mlir::RewriterBase &rewriter,
                  bool floatSteps);
/// Coarsens the weights of the channels whose bias would leave too little of
/// the 32-bit accumulator for the products, and gives the bias its scale.
Outcome guardBias(const Layer &layer, mlir::RewriterBase &rewriter);

} // namespace irscope
