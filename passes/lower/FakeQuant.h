#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace irscope::lower {

/// The ranges of a fake-quant op: one, or one for each channel.
struct FakeRanges {
  llvm::SmallVector<double> low, high;
};

/// These take a tf op that fakes quantization. Nothing when its range is
/// computed at run time.
std::optional<FakeRanges> fakeRangesOf(mlir::Operation *op);
/// The type that holds the op's values, or why there is none.
llvm::Expected<mlir::Type> fakeGridOf(mlir::Operation *op, bool exactBits);

} // namespace irscope::lower
