#pragma once

#include "model/dialect/common/Quantization.h"
#include "passes/scales/ScaleGroups.h"

namespace irscope {

/// Which of a calibrated tensor's values its readers can tell apart. A ReLU
/// makes the same of -1 as of -9, so a scale need not reach either.
class Needs {
public:
  /// Readers that only move values, and so share the scale, need none.
  Needs(mlir::Value tensor, const ScaleGroups &groups);

  bool isEmpty() const { return m_bounds.min > m_bounds.max; }
  /// A value outside these might as well be the nearest within.
  Range bounds() const { return m_bounds; }
  /// Whether only softmaxes read it, to which its least values matter little.
  bool isLogits() const { return m_softmaxDepth > 0; }
  /// Each value, or one nearer to zero that its readers would take for it.
  std::vector<float> neededValues(const Tensor &data) const;

private:
  Range m_bounds{INFINITY, -INFINITY};
  /// When only softmaxes read it: the greatest 1 / beta among them.
  double m_softmaxDepth = 0;
};

} // namespace irscope
