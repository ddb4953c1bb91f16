#pragma once

#include "model/formats/tolerant/Statements.h"

#include "llvm/ADT/DenseMap.h"

namespace irscope::tolerant {

/// The ops, last in a translation, whose results stand in for foreign values.
inline constexpr llvm::StringLiteral kStandInOp = "irscope_text.stand_in";
/// Their names are this and a number.
inline constexpr llvm::StringLiteral kStandInPrefix = "%$stand_in";
/// The attribute in which a foreign op lists the types that it needs parsed.
inline constexpr llvm::StringLiteral kTypesAttribute = "irscope.types";

/// One value, by the token that defines its name.
struct Reference {
  At definition = 0;
  /// The 1 of %x#1.
  unsigned number = 0;
  /// Whether a foreign op defines it, so that MLIR's parser never sees that.
  bool isForeign = false;
  At use = 0;
};

/// A type is an index into kTypesAttribute, or -1.
struct ForeignOp {
  struct Operand {
    Reference value;
    int type = -1;
  };
  struct Argument {
    At name = 0;
    int type = -1;
    /// The %y of "%x = %y".
    std::optional<Reference> initial;
    /// Tells apart the arguments that one name gives several regions.
    At definition = 0;
  };

  const Statement *statement = nullptr;
  std::vector<Operand> operands;
  /// The token of each group of results, and how many it has.
  std::vector<std::pair<At, unsigned>> groups;
  std::vector<int> resultTypes;
  bool statesResults = false;
  /// For each region, those that are named in front of it.
  std::vector<std::vector<Argument>> arguments;
};

/// A text in which each foreign op is in generic form, without operands and
/// without names for what it defines. All else is as the user wrote it, but
/// that it uses stand-ins for foreign values, whose types are not known yet.
struct Translation {
  std::string text;
  std::vector<ForeignOp> ops;
  std::vector<Reference> standIns;
  /// Where in `text` their definitions begin.
  size_t standInsOffset = 0;
  /// Which stand-in is used at an offset of `text`.
  llvm::DenseMap<size_t, unsigned> standInAt;

  /// From `offset` on, `text` is a copy of `origin`, or else stands for it.
  struct Anchor {
    size_t offset;
    const char *origin;
    bool isCopy;
  };
  std::vector<Anchor> anchors;

  /// Where in the user's text an offset of `text` came from.
  const char *originOf(size_t offset) const;
};

llvm::FailureOr<Translation> translate(llvm::ArrayRef<Statement> statements,
                                       const Tokens &tokens, Complain complain);

} // namespace irscope::tolerant
