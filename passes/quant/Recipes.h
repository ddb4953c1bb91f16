#pragma once

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Operation.h"

namespace irscope {

namespace lstm {
constexpr unsigned kOutputState = 18, kCellState = 19;
/// The attribute with the scale of the output, ahead of any projection.
constexpr llvm::StringLiteral kHidden = "effective_hidden_scale_intermediate";
} // namespace lstm

/// How the integer kernel of an LSTM or an SVDF wants one of its operands.
struct OperandRule {
  enum Kind : uint8_t {
    /// Like any other activation.
    Input,
    /// Symmetric, from its values.
    Weights,
    /// The same, within ±512: the other bits are room for the sums.
    ShortWeights,
    /// With the scale of the result.
    OutputState,
    /// Symmetric, from its range.
    State,
    /// The same, with the range widened to a power of two.
    CellState,
    /// With the product of the scales of `factors` and of `intermediate`, if
    /// there is one, and of `constantFactor`.
    Bias
  };

  unsigned operand;
  Kind kind;
  unsigned bits;
  /// "forget gate's bias"
  std::string name;
  llvm::SmallVector<unsigned, 2> factors = {};
  llvm::StringRef intermediate = {};
  double constantFactor = 1;
};

/// Both take null.
bool isLstm(mlir::Operation *op);
bool hasRecipe(mlir::Operation *op);
/// The rules for the operands that are there; none for other kinds of op.
std::vector<OperandRule> recipeOf(mlir::Operation *op);
/// Whether such an op keeps its state in this operand.
bool isState(mlir::OpOperand &use);

/// The attributes whose scales an LSTM's kernel cannot do without: the gates'
/// sums if they are normalized, and the output if it is projected.
llvm::SmallVector<llvm::StringRef> neededIntermediates(mlir::Operation *op);
/// The pairs of operands whose products make up such a gate's sums: weights,
/// and an activation. None for the output.
llvm::SmallVector<std::pair<unsigned, unsigned>>
productsIn(mlir::Operation *op, llvm::StringRef name);
/// Null unless the attribute has a scale.
mlir::quant::QuantizedType intermediateScale(mlir::Operation *op,
                                             llvm::StringRef name);
void setIntermediate(mlir::Operation *op, llvm::StringRef name,
                     mlir::Type element);
/// Adds the others to an integer LSTM, since TFLite wants all five.
void completeIntermediates(mlir::Operation *op);

} // namespace irscope
