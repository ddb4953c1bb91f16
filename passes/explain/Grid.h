#pragma once

#include "mlir/IR/Value.h"

namespace irscope::explanation {

/// The real numbers that a tensor with one scale can hold.
struct Grid {
  /// Of the integers behind an operand, and of those that an op's first result
  /// is or becomes. Nothing for a float, or a range that is all but empty.
  static std::optional<Grid> read(mlir::Value operand);
  static std::optional<Grid> written(mlir::Operation *op);

  double low() const { return step * double(lowest); }
  double high() const { return step * double(highest); }
  double width() const { return high() - low(); }
  double peak() const { return std::max(high(), -low()); }
  /// The step that 8 bits would have, so that errors compare across widths.
  double byteStep() const { return width() / 255; }
  /// "0 to 159.8"
  std::string text() const;

  double step;
  /// The integers, less the zero point.
  int64_t lowest, highest;
};

/// "a single level", "only 3 levels"
std::string levelsText(double levels);
/// With two digits at most after the first: "2.5", "593".
std::string roundText(double number);

} // namespace irscope::explanation
