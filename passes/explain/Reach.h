#pragma once

#include "passes/explain/Grid.h"
#include "passes/explain/WeightFigures.h"

namespace irscope::explanation {

/// The operands that are computed, and quantized.
llvm::SmallVector<mlir::Value> signalsOf(mlir::Operation *op);
/// Whether each of the op's results is about as large as the value it is made
/// from: it moves, averages, adds or clamps values.
bool carriesRange(mlir::Operation *op);

/// What `value` was before the Reshapes and the like that lead up to it.
mlir::Value beforeMoves(mlir::Value value);

/// Estimates how far values spread, from the weights and scales before them. A
/// tensor's own scale may not say: another tensor, or one channel, can set it.
class Reach {
public:
  explicit Reach(WeightFigures &weights) : m_weights(weights) {}

  /// The largest magnitude in each channel; empty when it is not known.
  std::vector<double> ofChannels(const Layer &layer);
  /// From the least value to the greatest, and never more than the scale holds.
  double width(mlir::Value value, int depth = 0);
  /// The operand that spreads furthest; null when none is a signal.
  mlir::Value widestSignal(mlir::Operation *op);

  /// A channel that reaches many times as far as the median one.
  struct Outlier {
    size_t channel;
    double factor;
  };
  std::optional<Outlier> outlierOf(mlir::Operation *op);

  /// The first tensor that has the wide range of `value`, past the ops that
  /// only hand it on.
  mlir::Value sourceOf(mlir::Value value);

private:
  double estimate(mlir::Operation *op, int depth);

  WeightFigures &m_weights;
  llvm::DenseMap<mlir::Value, double> m_widths;
  llvm::DenseMap<mlir::Value, mlir::Value> m_sources;
};

} // namespace irscope::explanation
