#pragma once

#include "model/formats/tolerant/Statements.h"

#include "llvm/ADT/DenseMap.h"

namespace irscope::tolerant {

/// The types that a foreign op's text gives its values. Each is the number of
/// the type's first token, or 0 where there is none.
struct Signature {
  std::vector<At> results;
  /// False when the results' types may as well be those of the operands.
  bool statesResults = false;
  /// By the token of an operand, or of a region's argument.
  llvm::DenseMap<At, At> values;
};

Signature signatureOf(const Statement &op, const Tokens &tokens, size_t results,
                      llvm::ArrayRef<At> operands);

} // namespace irscope::tolerant
