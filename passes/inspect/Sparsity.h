#pragma once

#include "model/wire/Tensors_generated.h"

#include "mlir/IR/Value.h"

namespace irscope::inspection {

/// The levels of a tensor with a sparse encoding, and its arrays and pattern if
/// it is converted or assembled from constants.
wire::SparsityT sparsityOf(mlir::Value value,
                           const wire::GetSparsityT &request);

} // namespace irscope::inspection
