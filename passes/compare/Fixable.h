#pragma once

#include "passes/scales/ScaleGroups.h"

#include "llvm/ADT/DenseSet.h"

namespace irscope::comparison {

/// Which fixes the tensors of a float function would take.
class Fixable {
public:
  /// `preset` is the one that is to quantize it, with its options.
  Fixable(mlir::func::FuncOp function, llvm::StringRef preset);

  /// `kind` is as in --fix.
  bool allows(llvm::StringRef kind, mlir::Value tensor) const;

private:
  bool hasWideKernels(const ScaleGroup &group) const;

  ScaleGroups m_groups;
  bool m_isUnsigned, m_isWide;
  /// Those of which some channels can be scaled.
  llvm::DenseSet<mlir::Value> m_scalable;
};

} // namespace irscope::comparison
