#pragma once

#include "model/kernels/LayerMath.h"
#include "model/kernels/PackedMatrices.h"

namespace irscope::kernels {

/// Multiplies by weights of shape ... × columns × depth, packed once.
class MatMul {
public:
  explicit MatMul(const Layer &layer);

  /// From ... × rows × depth to ... × rows × columns; the leading axes
  /// broadcast against the weights'.
  Tensor operator()(const Tensor &input) const;
  /// As a dense layer, which takes each run of `depth` values as a row.
  Tensor fullyConnected(const Tensor &input, bool keepRank) const;

private:
  Tensor multiply(const Tensor &factors) const;

  Shape m_shape;
  LayerMath m_math;
  PackedMatrices m_matrices;
};

/// Exchanges the last two axes.
Tensor transposeMatrices(const Tensor &tensor);

/// An equation of two operands, such as "...ab,bc->...ac". Integers give I32.
Tensor einsum(std::string_view equation, const Tensor &left,
              const Tensor &right);

} // namespace irscope::kernels
