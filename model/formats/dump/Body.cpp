#include "model/formats/dump/Body.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace irscope::dump {
namespace {

constexpr size_t kFewestDigitsSetAside = 4096;
/// A resource's digits begin with its alignment.
constexpr size_t kAlignmentDigits = 8;

class Lines {
public:
  Lines(StringRef text, StringRef stamp) : m_rest(text), m_stamp(stamp) {
    m_rest.consume_front("\xef\xbb\xbf");
  }

  bool atEnd() const { return m_rest.empty(); }
  StringRef rest() const { return m_rest; }

  StringRef next() {
    StringRef line = m_rest.take_front(m_rest.find('\n'));
    m_rest = m_rest.substr(line.size() + 1);
    auto isAlike = [](char a, char b) {
      return a == b || (llvm::isDigit(a) && llvm::isDigit(b));
    };
    if (std::ranges::equal(line.take_front(m_stamp.size()), m_stamp, isAlike))
      line = line.drop_front(m_stamp.size());
    return line.rtrim();
  }

private:
  StringRef m_rest, m_stamp;
};

bool isNameLetter(char letter) {
  return llvm::isAlnum(letter) || StringRef("_.$-").contains(letter);
}

bool isAlias(StringRef line) {
  return (line.consume_front("#") || line.consume_front("!")) &&
         line.drop_while(isNameLetter).starts_with(" = ");
}

StringRef nameAt(StringRef text) {
  return text.consume_front("\"") ? text.split('"').first
                                  : text.take_while(isNameLetter);
}

/// Of a line that opens an op; for any other line its kind is empty.
Head headAt(StringRef line) {
  StringRef kind = nameAt(line);
  bool isGeneric = line.starts_with("\"");
  StringRef rest = line.substr(kind.size() + (isGeneric ? 2 : 0));
  if (kind == "module")
    kind = "builtin.module";
  if (!kind.contains('.') || !llvm::isAlpha(kind.front()) ||
      !rest.starts_with(isGeneric ? "(" : " "))
    return {};
  StringRef symbol =
      isGeneric
          ? nameAt(rest.split("sym_name = ").second)
          : nameAt(
                rest.take_front(rest.find_first_of("({")).split(" @").second);
  if (symbol.empty() && !line.ends_with("{"))
    return {};
  return {kind.str(), symbol.str()};
}

/// Whether a resource holds elements of this type as a dense constant's digits
/// do. `text` follows the digits.
bool hasWholeBytes(StringRef text) {
  if (!text.consume_front("\"> : tensor<"))
    return false;
  StringRef element = text.split('>').first.ltrim("0123456789x");
  return llvm::is_contained({"f32", "f16", "bf16", "f64", "i8", "i16", "i32",
                             "i64", "ui8", "ui16", "ui32", "ui64"},
                            element);
}

class BodyReader {
public:
  BodyReader(StringRef text, StringRef stamp, Weights weights)
      : m_lines(text, stamp), m_setsAside(weights == Weights::SetAside) {}

  Body run() {
    m_body.rest = m_lines.rest();
    if (readHead() && !m_body.isClosed)
      readRegions();
    if (m_body.isClosed) {
      readAliases();
      readResources();
      m_body.rest = m_lines.rest();
    }
    return std::move(m_body);
  }

private:
  bool readHead() {
    while (!m_lines.atEnd()) {
      StringRef line = m_lines.next();
      bool isHead = !headAt(line).kind.empty();
      keep(isHead || isAlias(line) ? line : "");
      if (isHead) {
        m_body.isClosed = !line.ends_with("{");
        return true;
      }
    }
    return false;
  }

  /// The printer indents all within the op, so what is not indented is foreign.
  void readRegions() {
    m_body.rest = {};
    while (!m_lines.atEnd() && !m_body.isClosed) {
      StringRef from = m_lines.rest(), line = m_lines.next();
      bool isOwn = line.empty() || StringRef(" \t^%}").contains(line.front());
      if (!isOwn && m_body.rest.empty())
        m_body.rest = from;
      keep(isOwn ? line : "");
      m_body.isClosed = line.starts_with("}") && !line.ends_with("{");
    }
  }

  void readAliases() {
    while (isAlias(Lines(m_lines).next()))
      keep(m_lines.next());
  }

  void readResources() {
    Lines ahead = m_lines;
    StringRef line;
    while (line.empty() && !ahead.atEnd())
      line = ahead.next();
    if (line != "{-#")
      return;
    for (m_lines = ahead;; line = m_lines.next()) {
      auto [name, digits] = line.ltrim().split(": \"0x");
      if (!m_setsAside)
        keep(line);
      else if (!digits.empty())
        m_body.weights.push_back(
            {nameAt(name).str(), digits.rtrim("\",").substr(kAlignmentDigits)});
      if (line == "#-}" || m_lines.atEnd())
        return;
    }
  }

  void keep(StringRef line) {
    for (size_t at = 0; m_setsAside && at != StringRef::npos;) {
      at = line.find("dense");
      if (at != StringRef::npos)
        line = keepConstant(line.take_front(at), line.drop_front(at));
    }
    m_body.ir += line;
    m_body.ir += '\n';
  }

  /// `text` begins with "dense". Returns what is left of it.
  StringRef keepConstant(StringRef before, StringRef text) {
    std::string &ir = m_body.ir;
    ir += before;
    if (StringRef rest = text; rest.consume_front("dense_resource<")) {
      size_t end = nameAt(rest).end() - text.begin();
      ir += text.take_front(end);
      ir += kEndOfResourceName;
      return text.drop_front(end);
    }
    // Other attributes may have to be dense for their op to verify.
    if (StringRef rest = text;
        (before.ends_with("value = ") || before.ends_with("constant ")) &&
        rest.consume_front("dense<\"0x")) {
      StringRef digits = rest.take_front(rest.find('"'));
      rest = rest.drop_front(digits.size());
      if (digits.size() >= kFewestDigitsSetAside && hasWholeBytes(rest)) {
        std::string name =
            "weights_" + llvm::utohexstr(llvm::xxh3_64bits(digits), true);
        ir += "dense_resource<" + name + kEndOfResourceName;
        m_body.weights.push_back({name, digits});
        return rest.drop_front();
      }
    }
    ir += text.front();
    return text.drop_front();
  }

  Lines m_lines;
  bool m_setsAside;
  Body m_body;
};

} // namespace

Head headOf(StringRef text, StringRef stamp) {
  for (Lines lines(text, stamp); !lines.atEnd();)
    if (Head head = headAt(lines.next()); !head.kind.empty())
      return head;
  return {};
}

Body bodyOf(StringRef text, StringRef stamp, Weights weights) {
  return BodyReader(text, stamp, weights).run();
}

} // namespace irscope::dump
