#include "model/formats/tolerant/Tokens.h"

#include "model/formats/Limits.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace irscope::tolerant {
namespace {

/// A region in generic form opens two brackets.
constexpr size_t kMostOpenBrackets = 2 * (kDeepestNesting + 10);
constexpr size_t kLookAhead = 4;

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '$' ||
         letter == '.';
}

bool isScalarType(StringRef word) {
  if (word == "index" || word == "none")
    return true;
  if (word.consume_front("i") || word.consume_front("si") ||
      word.consume_front("ui"))
    return !word.empty() && llvm::all_of(word, llvm::isDigit);
  return Token{word}.isAmong("f16 bf16 tf32 f32 f64 f80 f128") ||
         word.starts_with("f8E") || word.starts_with("f6E") ||
         word.starts_with("f4E");
}

class Lexer {
public:
  Lexer(StringRef text, Complain complain)
      : m_text(text), m_complain(complain) {}

  llvm::FailureOr<Tokens> run() {
    for (Token token; skipSpace(token); token.startsLine = false) {
      size_t start = m_at;
      token.kind = next();
      if (token.kind == Token::End)
        return m_complain(m_text.begin() + start, "this is never closed");
      token.text = m_text.slice(start, m_at);
      token.after = m_tokens.size() + 1;
      m_tokens.push_back(token);
      if (token.kind == Token::Mark && failed(pairBracket()))
        return llvm::failure();
    }
    dropOpenAngles();
    if (!m_open.empty())
      return complainOfOpen();
    for (size_t count = 0; count < kLookAhead; ++count)
      m_tokens.push_back({.text = m_text.take_back(0),
                          .after = At(m_tokens.size() + 1),
                          .startsLine = true});
    return std::move(m_tokens);
  }

private:
  char peek(size_t ahead = 0) const {
    return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0';
  }

  bool take(StringRef spelling) {
    bool isThere = m_text.substr(m_at).starts_with(spelling);
    m_at += isThere ? spelling.size() : 0;
    return isThere;
  }

  void skipWhile(bool (*test)(char)) {
    m_at += m_text.substr(m_at).take_while(test).size();
  }

  /// False at the end of the text.
  bool skipSpace(Token &next) {
    for (size_t lineStart = 0; m_at < m_text.size(); ++m_at) {
      if (take("//"))
        m_at = std::min(m_text.find('\n', m_at), m_text.size());
      if (peek() == '\n') {
        lineStart = m_at + 1;
      } else if (m_at < m_text.size() && !llvm::isSpace(peek())) {
        next.startsLine = lineStart || m_tokens.empty();
        if (next.startsLine)
          next.indent = std::min<size_t>(m_at - lineStart, UINT16_MAX);
        return true;
      }
    }
    return false;
  }

  bool skipString() {
    for (++m_at; peek() && peek() != '"' && peek() != '\n'; ++m_at)
      m_at += peek() == '\\';
    return take("\"");
  }

  bool skipData() {
    while (peek() && peek() != '>')
      if (peek() != '"')
        ++m_at;
      else if (!skipString())
        return false;
    return take(">");
  }

  void skipName() {
    ++m_at;
    if (llvm::isDigit(peek()))
      return skipWhile(llvm::isDigit);
    while (isWordLetter(peek()) || (peek() == '-' && peek(1) != '>'))
      ++m_at;
  }

  bool skipSymbol() {
    for (++m_at;;) {
      if (peek() != '"')
        skipWhile(isWordLetter);
      else if (!skipString())
        return false;
      if (!take("::@"))
        return true;
    }
  }

  /// End for something that is not closed.
  Token::Kind next() {
    char first = peek();
    if (first == '"')
      return skipString() ? Token::String : Token::End;
    if (first == '@' && (isWordLetter(peek(1)) || peek(1) == '"'))
      return skipSymbol() ? Token::Symbol : Token::End;
    if (first == '<' && !m_tokens.empty() &&
        m_tokens.back().isAmong("dense dense_resource"))
      return skipData() ? Token::Data : Token::End;
    if (take("{-#")) {
      m_at = std::min(m_text.find("#-}", m_at), m_text.size());
      return take("#-}") ? Token::Data : Token::End;
    }
    if (StringRef("%^!#").contains(first) && isWordLetter(peek(1))) {
      skipName();
      if (first == '%' && peek() == '#' && llvm::isDigit(peek(1)))
        skipName();
      return first == '%'   ? Token::Value
             : first == '^' ? Token::Block
             : first == '!' ? Token::Type
                            : Token::Attribute;
    }
    if (llvm::isDigit(first) || (first == '-' && llvm::isDigit(peek(1)))) {
      ++m_at;
      skipWhile(isWordLetter);
      if (llvm::toLower(m_text[m_at - 1]) == 'e' && llvm::isDigit(peek(1)) &&
          (take("+") || take("-")))
        skipWhile(llvm::isDigit);
      return Token::Number;
    }
    if (llvm::isAlpha(first) || first == '_') {
      skipWhile(isWordLetter);
      return Token::Word;
    }
    if (!take("->") && !take(">= ") && !take("<=") && !take("<- ") &&
        !take("=>") && !take("=="))
      ++m_at;
    return Token::Mark;
  }

  llvm::LogicalResult complainOfOpen() const {
    StringRef bracket = m_tokens[m_open.back()].text;
    return m_complain(bracket.begin(),
                      "this '" + bracket + "' is never closed");
  }

  /// A "<" that nothing closes was an operator.
  void dropOpenAngles() {
    while (!m_open.empty() && m_tokens[m_open.back()].is("<"))
      m_open.pop_back();
  }

  llvm::LogicalResult pairBracket() {
    StringRef mark = m_tokens.back().text;
    if (mark.size() > 1)
      return llvm::success();
    // With spaces on both sides, it compares.
    bool isLess = mark == "<" && peek() == ' ' && m_at > 1 &&
                  llvm::isSpace(m_text[m_at - 2]);
    if (StringRef("([{<").contains(mark) && !isLess) {
      m_open.push_back(m_tokens.size() - 1);
      if (m_open.size() > kMostOpenBrackets)
        return m_complain(mark.begin(), nestedTooDeep());
    }
    size_t kind = StringRef(")]}>").find(mark);
    if (kind == StringRef::npos)
      return llvm::success();
    if (mark != ">")
      dropOpenAngles();
    if (!m_open.empty() && m_tokens[m_open.back()].text[0] == "([{<"[kind]) {
      m_tokens[m_open.back()].after = m_tokens.size();
      m_open.pop_back();
    } else if (mark != ">") {
      return m_open.empty() ? m_complain(mark.begin(),
                                         "this '" + mark + "' closes nothing")
                            : complainOfOpen();
    }
    return llvm::success();
  }

  StringRef m_text;
  Complain m_complain;
  size_t m_at = 0;
  Tokens m_tokens;
  std::vector<At> m_open;
};

} // namespace

bool Token::isAmong(StringRef spellings) const {
  return llvm::is_contained(llvm::split(spellings, ' '), text);
}

llvm::FailureOr<Tokens> Tokens::of(StringRef text, Complain complain) {
  return Lexer(text, complain).run();
}

StringRef Tokens::text(At begin, At end) const {
  const char *start = at(begin).text.begin();
  return {start, begin < end ? size_t(at(end - 1).text.end() - start) : 0};
}

At Tokens::afterParameters(At at) const {
  const Token &name = (*this)[at], &next = (*this)[name.after];
  return next.text.starts_with("<") && next.text.begin() == name.text.end()
             ? next.after
             : name.after;
}

At Tokens::afterType(At at) const {
  const Token &first = (*this)[at];
  if (first.kind == Token::Type)
    return afterParameters(at);
  if (first.kind != Token::Word)
    return at;
  if ((*this)[at + 1].is("<") &&
      first.isAmong("tensor memref vector tuple complex"))
    return (*this)[at + 1].after;
  return at + isScalarType(first.text);
}

} // namespace irscope::tolerant
