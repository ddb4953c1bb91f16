#include "model/formats/tolerant/Spelling.h"

#include "model/dialect/common/Foreign.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace irscope::tolerant {
namespace {

constexpr size_t kLongestData = 200;

class Speller {
public:
  Speller(const Tokens &tokens, const Parsed &parsed)
      : m_tokens(tokens), m_parsed(parsed), m_builder(parsed.context) {}

  /// Returns the region that the statements went into, or null.
  Region *spell(ArrayRef<Statement> statements) {
    Operation *op = nullptr;
    SmallVector<Attribute> parts;
    auto finish = [&] {
      if (op)
        op->setDiscardableAttr(kSpelling, m_builder.getArrayAttr(parts));
      parts.clear();
    };
    SmallVector<Attribute> labels;
    for (const Statement &statement : statements) {
      if (statement.kind == Statement::Label)
        labels.push_back(textOf(statement.begin, statement.end));
      if (statement.kind != Statement::Known &&
          statement.kind != Statement::Foreign)
        continue;
      // Otherwise the parser took it for a further line of the op before.
      if (Operation *own =
              m_parsed.ops.lookup(m_tokens[statement.name].text.begin())) {
        finish();
        op = own;
      }
      parts.append(std::exchange(labels, {}));
      addParts(statement, parts);
    }
    finish();
    return op ? op->getParentRegion() : nullptr;
  }

private:
  void addParts(const Statement &op, SmallVectorImpl<Attribute> &parts) {
    At begin = op.begin;
    for (const Body &body : op.bodies) {
      parts.push_back(textOf(begin, body.open + 1));
      if (Region *region = spell(body.statements))
        parts.push_back(m_builder.getIndexAttr(region->getRegionNumber()));
      begin = m_tokens[body.open].after - 1;
    }
    parts.push_back(textOf(begin, op.location));
  }

  /// Without comments, locations, or the digits of a large constant.
  StringAttr textOf(At begin, At end) {
    std::string text;
    for (At at = begin; at < end; ++at) {
      const Token &token = m_tokens[at];
      if (token.is("loc") && m_tokens[at + 1].is("(")) {
        at = m_tokens[at + 1].after - 1;
        continue;
      }
      if (at > begin && token.startsLine)
        text += "\n    ";
      else if (at > begin && m_tokens[at - 1].text.end() != token.text.begin())
        text += ' ';
      bool isLarge =
          token.kind == Token::Data &&
          (token.text.size() > kLongestData || token.text.contains('\n'));
      text += isLarge ? "<…>" : token.text;
    }
    return m_builder.getStringAttr(text);
  }

  const Tokens &m_tokens;
  const Parsed &m_parsed;
  Builder m_builder;
};

} // namespace

void keepSpellings(ArrayRef<Statement> statements, const Tokens &tokens,
                   const Parsed &parsed) {
  Speller(tokens, parsed).spell(statements);
}

} // namespace irscope::tolerant
