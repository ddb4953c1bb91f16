#pragma once

#include "model/formats/tolerant/Tokens.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace irscope::tolerant {

struct Statement;

/// A region, as it is written.
struct Body {
  /// Its "{".
  At open = 0;
  std::vector<Statement> statements;
};

struct Statement {
  enum Kind : uint8_t {
    /// An op that MLIR's parser can read.
    Known,
    /// An op in the custom syntax of a dialect that is not linked.
    Foreign,
    Label,
    /// An alias, a file's resources, or a mistake.
    Other,
  };

  Kind kind = Other;
  /// An op's results come before its `name`; its loc(…), if any, runs from
  /// `location` to `end`.
  At begin = 0, name = 0, location = 0, end = 0;
  /// Of a foreign op, with its dialect even if that is not written.
  std::string fullName;
  /// Whether its first symbol is one that it defines, as a function does.
  bool definesSymbol = false;
  std::vector<Body> bodies;

  /// Its tokens between name and location. A body is there as its "{" alone.
  std::vector<At> ownTokens(const Tokens &tokens) const;
};

/// Tells where each op begins and ends, from layout and punctuation.
std::vector<Statement> statementsOf(const Tokens &tokens,
                                    mlir::MLIRContext &context);

/// Whether the word joins the parts of an op, as "to" and "else" do.
bool isConnective(const Token &token);

} // namespace irscope::tolerant
