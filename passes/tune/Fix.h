#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace irscope {

/// The pass that carries out a fix, and its place in a pipeline.
struct FixPass {
  /// In pipeline syntax: "fix-clip{tensor=conv2/Relu min=0 max=6}".
  std::string text;
  /// The pass that it goes right before, or right after. Fixes with the same
  /// place keep their order.
  llvm::StringRef anchor;
  bool goesAfter = false;
};

/// `fix` is KIND@TENSOR, or clip@TENSOR=MIN:MAX.
llvm::Expected<FixPass> passOfFix(llvm::StringRef fix);

/// The name that a fix pass's `tensor` option spells, in which %XX stands for a
/// character that pipeline syntax would take for its own.
std::string nameInOption(llvm::StringRef option);

} // namespace irscope
