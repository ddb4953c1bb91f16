#pragma once

#include "model/interp/Call.h"

namespace irscope::interp {

/// A kernel's results. The interpreter gives them their declared quantization.
struct Results : std::vector<Tensor> {
  Results() = default;
  Results(Tensor only) { push_back(std::move(only)); }
  Results(std::vector<Tensor> all) : std::vector<Tensor>(std::move(all)) {}
};

using Kernel = Results (*)(const Call &);

/// A row of the op tables.
struct Binding {
  /// The ops that it serves, separated by spaces. A tfl.builtin goes by
  /// "builtin." and its code, and a tfl.custom by "custom." and its code.
  llvm::StringRef names;
  Kernel kernel;
};

/// These ops' results depend on their operands alone.
llvm::ArrayRef<Binding> arrayBindings();
llvm::ArrayRef<Binding> layerBindings();
llvm::ArrayRef<Binding> mathBindings();
llvm::ArrayRef<Binding> searchBindings();

/// These ops need the state of a run.
llvm::ArrayRef<Binding> controlBindings();
llvm::ArrayRef<Binding> recurrentBindings();

struct Bound {
  /// Null when there is none.
  Kernel kernel = nullptr;
  bool needsRun = false;
};
Bound bindingOf(mlir::Operation *op);
/// The row of the op tables that lists this name.
Bound kernelNamed(llvm::StringRef name);
/// Null unless `op` is a TensorFlow convolution or product of int32 values.
Kernel integerLayerKernel(mlir::Operation *op);

/// Runs a kernel, and checks its results against their declared types.
std::vector<Tensor> execute(Kernel kernel, const Call &call);

/// "cannot run conv1 (tfl.conv_2d): " and the cause.
std::string cannotRun(mlir::Operation *op, const std::exception &cause);

} // namespace irscope::interp
