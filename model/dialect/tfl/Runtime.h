#pragma once

#include "mlir/IR/Operation.h"

namespace irscope::tfl {

/// Why TFLite's kernels would not take a valid op, in the converter's words and
/// as a clause that follows the op's name. Empty when they would, or the op is
/// of another dialect. `asConverter` takes the converter's limits where those
/// of TFLite 2.19 differ.
std::string runtimeFault(mlir::Operation *op, bool asConverter = false);

/// An operand or result of a tfl op, of a type that TFLite's kernel lacks.
struct UnsupportedValue {
  bool isResult;
  unsigned index;
  mlir::Type type;
  /// "tensor of 32-bit float or QI8 type values"
  std::string allowed;
};

/// The first such value. Nothing for an op of another dialect.
std::optional<UnsupportedValue> findUnsupportedValue(mlir::Operation *op);

/// "f32", "complex64" or "QI8", as RuntimeTypesOpInterface spells it.
std::string runtimeTypeName(mlir::Type element);

} // namespace irscope::tfl
