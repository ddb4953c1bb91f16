#pragma once

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

namespace irscope {

/// The type of the tensor `value`, with other elements.
mlir::TensorType withElement(mlir::Value value, mlir::Type element);

/// A constant, or what a few ops make of constants: a dequantized filter.
bool comesFromConstants(mlir::Value value);

} // namespace irscope
