#pragma once

#include "model/formats/tolerant/Statements.h"

namespace irscope::tolerant {

struct WrittenAttribute {
  std::string name;
  /// A part of the text that MLIR's parser can read as an attribute.
  llvm::StringRef exact;
  /// Otherwise its words, without the names of values. Neither: a flag.
  std::string words;
};

/// A foreign op's dictionaries, "key = value" pairs and symbols, each name
/// once. Its other keywords and numbers are one attribute, so that a diff sees
/// them.
std::vector<WrittenAttribute> attributesOf(const Statement &op,
                                           const Tokens &tokens);

} // namespace irscope::tolerant
