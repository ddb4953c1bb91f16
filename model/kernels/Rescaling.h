#pragma once

#include "model/kernels/Epilogue.h"

#include <array>

/// How integer layers and sums choose their factors. The kernels use these, and
/// so does whatever shows their arithmetic.
namespace irscope::kernels {

constexpr ScaleProduct kDenseProduct = ScaleProduct::Single;
ScaleProduct convolutionProduct(const Layer &layer);

/// channelMultipliers(), before they are rounded to fixed point.
std::vector<double> realMultipliers(const Layer &layer, int channelAxis,
                                    ScaleProduct precision);
/// Whether an integer layer's accumulator has 32 bits, and not 64.
bool sumsIn32Bits(const Layer &layer);

/// Sums and differences are taken on a common, finer scale.
struct CommonScale {
  CommonScale(const Tensor &left, const Tensor &right);

  double multiplierFrom(const Affine &operand) const {
    return operand.scale / scale;
  }
  double multiplierTo(const Affine &result) const {
    return scale / std::ldexp(result.scale, bits);
  }

  double scale;
  /// How far an Add or a Sub shifts its operands up first.
  int bits;
};

/// How far each operand is shifted down, if addByShifting() can shift them.
std::optional<std::array<int, 2>>
alignmentShifts(const Tensor &left, const Tensor &right, const Element &result);

} // namespace irscope::kernels
