#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LogicalResult.h"

#include <vector>

/// Reads the custom syntax of dialects whose grammar is not known.
namespace irscope::tolerant {

/// A token's number.
using At = uint32_t;

/// Reports an error at a place in the text, and fails.
using Complain =
    llvm::function_ref<llvm::LogicalResult(const char *, const llvm::Twine &)>;

struct Token {
  enum Kind : uint8_t {
    Value,
    Block,
    Symbol,
    /// A name that begins with "!", and one that begins with "#".
    Type,
    Attribute,
    Word,
    Number,
    String,
    Mark,
    /// The <…> of a constant, or a file's {-# … #-}, in one piece.
    Data,
    End,
  };

  llvm::StringRef text;
  /// The next token; for an opening bracket, the one after its partner.
  At after = 0;
  /// Of its line.
  uint16_t indent = 0;
  Kind kind = End;
  bool startsLine = false;

  bool is(llvm::StringRef spelling) const { return text == spelling; }
  /// `spellings` has spaces between them.
  bool isAmong(llvm::StringRef spellings) const;
  bool isDotted() const { return kind == Word && text.contains('.'); }
};

/// Ends with several End tokens, so that looking a little ahead is safe.
class Tokens : public std::vector<Token> {
public:
  /// Fails on brackets or quotes that do not pair up, or are nested too deep.
  static llvm::FailureOr<Tokens> of(llvm::StringRef text, Complain complain);

  /// From the start of `begin` to the end of the token before `end`.
  llvm::StringRef text(At begin, At end) const;
  /// Past the type that begins at `at`; `at` itself if none does.
  At afterType(At at) const;
  /// Past the token or bracket at `at`, and a <…> that touches it.
  At afterParameters(At at) const;
};

} // namespace irscope::tolerant
