#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

/// Finding one printed op in a compiler's output, without parsing it.
namespace irscope::dump {

/// Ends each resource's name in Body::ir. The parser gives a name that it has
/// seen before a suffix, and this tells where the suffix begins.
inline constexpr char kEndOfResourceName = '$';

struct Head {
  /// "builtin.module", "func.func"…; empty when the text holds no op.
  std::string kind;
  std::string symbol;

  bool isModule() const { return kind == "builtin.module"; }
  bool operator==(const Head &) const = default;
};

struct Weight {
  std::string name;
  llvm::StringRef hexDigits;
};

struct Body {
  /// The op and its aliases, on their own line numbers.
  std::string ir;
  std::vector<Weight> weights;
  /// What follows the op, or breaks it off.
  llvm::StringRef rest;
  bool isClosed = false;
};

/// `stamp` is what the log puts before each line, such as a time, or empty.
Head headOf(llvm::StringRef text, llvm::StringRef stamp);

enum class Weights : bool { InPlace, SetAside };
/// A large constant that is set aside becomes a resource without data, named
/// after its digits.
Body bodyOf(llvm::StringRef text, llvm::StringRef stamp, Weights weights);

} // namespace irscope::dump
