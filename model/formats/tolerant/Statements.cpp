#include "model/formats/tolerant/Statements.h"

#include "model/dialect/common/Foreign.h"

#include "mlir/IR/MLIRContext.h"

using llvm::StringRef;

namespace irscope::tolerant {
namespace {

/// What is around a list of statements.
struct Setting {
  /// The foreign dialect that a name without one belongs to, if any.
  StringRef dialect;
  /// Whether it is a module or the like, whose ops define symbols.
  bool holdsSymbols = true;
};

class Splitter {
public:
  Splitter(const Tokens &tokens, mlir::MLIRContext &context)
      : m_tokens(tokens), m_context(context) {}

  std::vector<Statement> read(At at, const Setting &setting) {
    std::vector<Statement> statements;
    while (!endsList(at)) {
      statements.push_back(isLabel(at) ? readLabel(at) : readOp(at, setting));
      at = statements.back().end;
    }
    return statements;
  }

private:
  bool endsList(At at) const {
    return m_tokens[at].kind == Token::End || m_tokens[at].is("}");
  }

  At colonOfLabel(At at) const {
    return m_tokens[at + 1].is("(") ? m_tokens[at + 1].after : at + 1;
  }

  bool isLabel(At at) const {
    return m_tokens[at].kind == Token::Block &&
           m_tokens[colonOfLabel(at)].is(":");
  }

  bool isQuotedName(At at) const {
    return m_tokens[at].kind == Token::String && m_tokens[at + 1].is("(");
  }

  /// The name after "%a, %b:2 =", or else `begin`.
  At afterResults(At begin) const {
    for (At at = begin; m_tokens[at].kind == Token::Value; ++at) {
      ++at;
      if (m_tokens[at].is(":") && m_tokens[at + 1].kind == Token::Number)
        at += 2;
      if (m_tokens[at].is("=") &&
          (m_tokens[at + 1].kind == Token::Word || isQuotedName(at + 1)))
        return at + 1;
      if (!m_tokens[at].is(","))
        break;
    }
    return begin;
  }

  /// Whether the word at `at` is an op's name, and no keyword of the op before,
  /// which began at `indent`.
  bool isName(At at, unsigned indent) const {
    const Token &word = m_tokens[at], &next = m_tokens[at + 1];
    if (next.is("="))
      return false;
    if (word.isDotted())
      return word.startsLine || m_tokens[at - 1].is(">") ||
             m_tokens.afterType(at - 1) == at;
    if (word.is("return") || (word.startsLine && word.isAmong("module yield")))
      return true;
    if (!word.startsLine || isConnective(word) ||
        m_tokens.afterType(at) != at ||
        (!next.startsLine && next.isAmong("( [ { < : ,")))
      return false;
    return word.indent <= indent || word.is("call");
  }

  bool startsStatement(At at, unsigned indent) const {
    const Token &token = m_tokens[at], &before = m_tokens[at - 1];
    if (before.is(","))
      return false;
    if (token.kind == Token::Value) {
      At name = afterResults(at);
      return name != at &&
             (token.startsLine || m_tokens[name].text.contains('.'));
    }
    if (token.kind == Token::Block)
      return token.startsLine && isLabel(at);
    if (before.kind == Token::Mark && before.isAmong(": = ->"))
      return false;
    switch (token.kind) {
    case Token::Word:
      return isName(at, indent);
    case Token::String:
      return isQuotedName(at) && token.text.contains('.') &&
             (token.startsLine || !before.isDotted());
    case Token::Type:
    case Token::Attribute:
      return token.startsLine && m_tokens[at + 1].is("=");
    default:
      return token.text.starts_with("{-#");
    }
  }

  /// As against a dictionary, or a list in braces.
  bool opensRegion(At at) const {
    if (!m_tokens[at].is("{") || m_tokens[at - 1].is("attributes"))
      return false;
    const Token &first = m_tokens[at + 1], &second = m_tokens[at + 2];
    if (first.is("}"))
      return !m_tokens[at - 1].is("=") &&
             (first.startsLine || second.startsLine || second.is("loc"));
    if (first.kind != Token::Word)
      return isLabel(at + 1) || isQuotedName(at + 1) ||
             afterResults(at + 1) != at + 1;
    if (second.is("}"))
      return isNameOfExit(first.text) || (first.startsLine && first.isDotted());
    return !second.isAmong("= ,") && (first.isDotted() || !second.is(":"));
  }

  Statement readLabel(At at) const {
    At end = colonOfLabel(at) + 1;
    return {Statement::Label, at, at, end, end};
  }

  void classify(Statement &op, const Setting &setting) const {
    const Token &name = m_tokens[op.name];
    if (name.kind != Token::Word && !isQuotedName(op.name))
      return;
    op.kind = Statement::Known;
    if (name.kind != Token::Word || name.is("module"))
      return;
    StringRef dialect =
        name.isDotted() ? name.text.split('.').first : setting.dialect;
    if (dialect.empty() || m_context.getOrLoadDialect(dialect))
      return;
    op.kind = Statement::Foreign;
    op.fullName =
        name.isDotted() ? name.text.str() : (dialect + "." + name.text).str();
  }

  /// Finds its end and its bodies. Parentheses may hold bodies too.
  void measure(Statement &op) const {
    unsigned indent = m_tokens[op.begin].indent;
    At at = m_tokens[op.name].after, last = at;
    for (At nestedUntil = 0;
         at < nestedUntil || !(endsList(at) || startsStatement(at, indent));) {
      if (at >= nestedUntil)
        nestedUntil = m_tokens[last = at].after;
      if (op.kind != Statement::Other && opensRegion(at))
        op.bodies.push_back({at});
      at = m_tokens[at].is("(") ? at + 1 : m_tokens[at].after;
    }
    op.location = op.end = at;
    if (last < at && last > op.name + 1 && m_tokens[last].is("(") &&
        m_tokens[last - 1].is("loc"))
      op.location = last - 1;
  }

  Statement readOp(At begin, const Setting &setting) {
    Statement op{.begin = begin, .name = afterResults(begin)};
    classify(op, setting);
    measure(op);

    bool hasValues = false, hasParentheses = false, hasSymbolFirst = false;
    for (At at : op.ownTokens(m_tokens)) {
      hasValues |= m_tokens[at].kind == Token::Value;
      hasParentheses |= m_tokens[at].is("(");
      hasSymbolFirst |=
          m_tokens[at].kind == Token::Symbol && !hasValues && !hasParentheses;
    }
    bool hasResults = op.name != op.begin;
    op.definesSymbol =
        hasSymbolFirst && !hasResults &&
        (setting.holdsSymbols || (!op.bodies.empty() && !hasValues));

    const Token &name = m_tokens[op.name];
    Setting inner{name.kind == Token::String
                      ? setting.dialect
                      : StringRef(op.fullName).split('.').first,
                  name.text.rtrim('"').ends_with("module") && !hasValues};
    inner.holdsSymbols |=
        setting.holdsSymbols && !hasResults && !hasValues && !hasParentheses;
    for (Body &body : op.bodies)
      body.statements = read(body.open + 1, inner);
    return op;
  }

  const Tokens &m_tokens;
  mlir::MLIRContext &m_context;
};

} // namespace

std::vector<At> Statement::ownTokens(const Tokens &tokens) const {
  std::vector<At> own;
  auto body = bodies.begin();
  for (At at = name + 1; at < location;) {
    own.push_back(at);
    bool isBody = body != bodies.end() && body->open == at;
    at = isBody ? tokens[(body++)->open].after : at + 1;
  }
  return own;
}

std::vector<Statement> statementsOf(const Tokens &tokens,
                                    mlir::MLIRContext &context) {
  return Splitter(tokens, context).read(0, {});
}

bool isConnective(const Token &token) {
  return token.kind == Token::Word &&
         token.isAmong("to into from as in step else do case default ins outs "
                       "iter_args attributes loc");
}

} // namespace irscope::tolerant
