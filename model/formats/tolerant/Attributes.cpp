#include "model/formats/tolerant/Attributes.h"

#include "model/dialect/common/Foreign.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace irscope::tolerant {
namespace {

/// MLIR's own grammar of attributes, as far as their outline goes. Each
/// function gives the token past what begins at `at`, or 0 if that is none.
struct Outline {
  const Tokens &tokens;

  At afterAttribute(At at) const {
    const Token &first = tokens[at];
    if (At end = tokens.afterType(at); end != at)
      return end;
    switch (first.kind) {
    case Token::Number:
      return afterNumber(at);
    case Token::Symbol:
    case Token::String:
      return at + 1;
    case Token::Attribute:
      return afterOptionalType(tokens.afterParameters(at));
    case Token::Word:
      if (first.isAmong("true false unit"))
        return at + 1;
      if (first.isAmong("array affine_map affine_set strided"))
        return tokens[at + 1].is("<") ? tokens[at + 1].after : 0;
      return afterElements(at);
    default:
      return first.is("[")   ? afterList(at, &Outline::afterAttribute)
             : first.is("{") ? afterList(at, &Outline::afterEntry)
                             : 0;
    }
  }

  At afterElements(At at) const {
    if (tokens[at + 1].kind != Token::Data || !tokens[at + 2].is(":") ||
        !tokens[at + 3].isAmong("tensor vector"))
      return 0;
    At end = tokens.afterType(at + 3);
    return end == at + 3 || tokens.text(at + 3, end).contains('!') ? 0 : end;
  }

  bool isKey(At at) const {
    return tokens[at].kind == Token::Word ||
           (tokens[at].kind == Token::String && tokens[at].text.size() > 2);
  }

private:
  At afterOptionalType(At at) const {
    return tokens[at].is(":") ? tokens.afterType(at + 1) : at;
  }

  At afterNumber(At at) const {
    if (tokens[at + 1].is(":"))
      return tokens[at + 2].kind == Token::Word ? afterOptionalType(at + 1) : 0;
    int64_t integer = 0;
    double real = 0;
    StringRef digits = tokens[at].text;
    bool isNumber = digits.contains('.') ? !digits.getAsDouble(real)
                                         : !digits.getAsInteger(10, integer);
    return isNumber && digits != "-0" ? at + 1 : 0;
  }

  At afterEntry(At at) const {
    if (!isKey(at))
      return 0;
    return tokens[at + 1].is("=") ? afterAttribute(at + 2) : at + 1;
  }

  At afterList(At open, At (Outline::*afterItem)(At) const) const {
    At close = tokens[open].after - 1;
    for (At at = open; at != close && open + 1 != close;) {
      at = (this->*afterItem)(at + 1);
      if (!at || (at != close && !tokens[at].is(",")))
        return 0;
    }
    return close + 1;
  }
};

class Collector {
public:
  Collector(const Statement &op, const Tokens &tokens)
      : m_op(op), m_tokens(tokens), m_outline{tokens} {}

  std::vector<WrittenAttribute> run() {
    At nestedUntil = 0;
    for (At at = m_op.name + 1; at < m_op.location;) {
      At next = at < nestedUntil ? 0 : takeOutermost(at);
      nestedUntil = std::max(nestedUntil, m_tokens[at].after);
      at = next ? next : takeAnywhere(at);
    }
    bool isValue = isNameOfConstant(m_op.fullName) && !m_uses.contains("value");
    if (m_saysSomething)
      add({isValue ? "value" : "syntax", "",
           StringRef(m_rest).rtrim(" ,:").str()});
    // Such as a global's, which no value has.
    if (m_lastType && m_op.definesSymbol && m_op.bodies.empty())
      add("type", m_lastType, m_tokens.afterType(m_lastType));
    return std::move(m_found);
  }

private:
  bool isBody(At at) const {
    return std::ranges::binary_search(m_op.bodies, at, {}, &Body::open);
  }

  void append(std::string &words, At at) const {
    const Token &token = m_tokens[at];
    if (!words.empty() && words.back() != ' ' &&
        m_tokens[at - 1].text.end() != token.text.begin())
      words += ' ';
    bool isLocal = token.kind == Token::Value || token.kind == Token::Block;
    words += isLocal ? token.text.take_front() : token.text;
  }

  void add(WrittenAttribute attribute) {
    // No key that is written without quotes has a space.
    if (unsigned earlier = m_uses[attribute.name]++)
      attribute.name += " " + std::to_string(earlier + 1);
    m_found.push_back(std::move(attribute));
  }

  void add(StringRef name, At begin, At end) {
    WrittenAttribute attribute{name.trim('"').str()};
    if (begin < end && m_outline.afterAttribute(begin) == end)
      attribute.exact = m_tokens.text(begin, end);
    else
      for (At at = begin; at < end; ++at)
        append(attribute.words, at);
    add(std::move(attribute));
  }

  At takeDictionary(At open) {
    At close = m_tokens[open].after - 1;
    for (At key = open + 1, end = key; key < close; key = ++end) {
      while (end < close && !m_tokens[end].is(","))
        end = m_tokens[end].after;
      if (m_outline.isKey(key))
        add(m_tokens[key].text, key + 1 + m_tokens[key + 1].is("="), end);
    }
    return close + 1;
  }

  /// The value runs on for as long as its tokens touch.
  At takePair(At key) {
    At end = m_tokens[key + 2].after;
    while (end < m_op.location && !m_tokens[end].isAmong(", : ( {") &&
           m_tokens[end - 1].text.end() == m_tokens[end].text.begin())
      end = m_tokens[end].after;
    if (m_tokens[key + 2].is("(") && m_tokens[key + 3].is("{"))
      return 0;
    add(m_tokens[key].text, key + 2, end);
    return end + (end < m_op.location && m_tokens[end].is(","));
  }

  /// 0 when nothing begins at `at` that counts only outside brackets.
  At takeOutermost(At at) {
    const Token &token = m_tokens[at];
    if (token.is("attributes"))
      return at + 1;
    if (token.is("{") && !isBody(at) &&
        (m_tokens[at + 1].is("}") ||
         (m_outline.isKey(at + 1) && m_tokens[at + 2].isAmong("= , }"))))
      return takeDictionary(at);
    if (token.kind == Token::Word && m_tokens[at + 1].is("=") &&
        at + 2 < m_op.location && !isBody(at + 2))
      return takePair(at);
    if (m_op.definesSymbol && token.isAmong("public private nested")) {
      add({"sym_visibility", "", token.text.str()});
      return at + 1;
    }
    return 0;
  }

  At takeAnywhere(At at) {
    const Token &token = m_tokens[at];
    if (isBody(at))
      return token.after;
    if (token.is("loc") && m_tokens[at + 1].is("("))
      return m_tokens[at + 1].after;
    if (At end = m_tokens.afterType(at); end != at) {
      m_lastType = at;
      return end;
    }
    if (At end = m_outline.afterElements(at)) {
      add("value", at, end);
      return end;
    }
    if (token.kind == Token::Symbol) {
      if (m_op.definesSymbol && !m_uses.contains("sym_name"))
        add({"sym_name", "", token.text.drop_front().trim('"').str()});
      else
        add("symbol", at, at + 1);
    } else if (token.kind == Token::Attribute && !token.text.contains('.') &&
               !llvm::isDigit(token.text[1]) && !m_tokens[at + 1].is("<")) {
      // Printers number their aliases afresh, so only the meaning can be kept.
      add({"attribute", token.text});
    } else if (!token.is("->")) {
      append(m_rest, at);
      m_saysSomething |= token.kind != Token::Mark &&
                         token.kind != Token::Value &&
                         token.kind != Token::Block && !isConnective(token);
    }
    return at + 1;
  }

  const Statement &m_op;
  const Tokens &m_tokens;
  Outline m_outline;
  std::vector<WrittenAttribute> m_found;
  llvm::StringMap<unsigned> m_uses;
  /// What no attribute or type accounts for.
  std::string m_rest;
  bool m_saysSomething = false;
  At m_lastType = 0;
};

} // namespace

std::vector<WrittenAttribute> attributesOf(const Statement &op,
                                           const Tokens &tokens) {
  return Collector(op, tokens).run();
}

} // namespace irscope::tolerant
