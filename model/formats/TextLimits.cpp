#include "model/formats/TextLimits.h"

#include "model/formats/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace irscope {
namespace {

/// Ops around the deepest region have brackets too.
constexpr int kMostOpen = kDeepestNesting + 10;
/// Each nests an affine expression one deeper.
constexpr int kMostOperators = 4 * kDeepestNesting;

/// Where the string that opens at `at` closes, or else the line ends.
size_t endOfString(StringRef line, size_t at) {
  for (++at; at < line.size() && line[at] != '"'; ++at)
    at += line[at] == '\\';
  return std::min(at, line.size());
}

/// "#map" or "!type" at the start of `text`; else empty.
StringRef aliasAt(StringRef text) {
  if (!text.starts_with("#") && !text.starts_with("!"))
    return "";
  return text.take_front(1 + text.drop_front()
                                 .take_while([](char letter) {
                                   return llvm::isAlnum(letter) ||
                                          StringRef("_$.-").contains(letter);
                                 })
                                 .size());
}

/// Whether the line is sure to begin an op that counts towards the limit. The
/// rest are counted once they are parsed.
bool beginsCountedOp(StringRef line) {
  if (line.starts_with("%"))
    line = line.split(" = ").second;
  else if (!line.starts_with("\""))
    return false;
  line.consume_front("\"");
  StringRef name = line.take_while([](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '.';
  });
  return name.contains('.') && llvm::isAlpha(name.front()) &&
         !line.rtrim().ends_with("{") &&
         llvm::none_of(std::array{"onst", "return", "yield", "no_value"},
                       [&](StringRef word) { return name.contains(word); });
}

class Gauge {
public:
  explicit Gauge(size_t lines) : m_countsOps(lines > kMostOps) {}

  /// Empty while all is within the limits.
  std::string add(StringRef line) {
    line = line.ltrim();
    if (m_countsOps && beginsCountedOp(line) && ++m_ops > kMostOps)
      return tooManyOps();
    StringRef name = aliasAt(line), value = line.substr(name.size()).ltrim();
    if (!name.empty() && value.consume_front("=")) {
      line = value.ltrim();
      m_defined = &(m_aliases[name] = {1, 1});
      m_deepest = line.starts_with("loc") ? kDeepestLocation : kDeepestNesting;
    } else if (!m_brackets && !m_parentheses) {
      m_defined = nullptr;
    }
    m_operators = 0;
    for (size_t at = 0; at < line.size() && !line.substr(at).starts_with("//");
         ++at) {
      if (line[at] == '"')
        at = endOfString(line, at);
      else
        count(line, at);
      if (m_brackets > kMostOpen || m_parentheses > kMostOpen ||
          m_operators > kMostOperators)
        return nestedTooDeep();
      if (m_defined && m_defined->depth > m_deepest)
        return m_deepest == kDeepestLocation ? locationTooDeep()
                                             : nestedTooDeep();
      if (m_defined && m_defined->parts > kMostParts)
        return tooManyParts();
    }
    return "";
  }

private:
  struct Extent {
    int depth = 0;
    size_t parts = 0;
  };

  void count(StringRef line, size_t at) {
    switch (line[at]) {
    case '(':
      ++m_parentheses;
      break;
    case ')':
      m_parentheses -= m_parentheses > 0;
      break;
    case '{':
    case '[':
    case '<':
      ++m_brackets;
      break;
    case '>':
    case '}':
    case ']':
      m_brackets -= m_brackets > 0 && (at == 0 || line[at - 1] != '-');
      break;
    case '+':
    case '-':
    case '*':
      m_operators += !line.substr(at).starts_with("->");
      break;
    case ',':
    case ':':
      m_operators = 0;
      break;
    case '#':
    case '!':
      if (m_defined) {
        Extent inner = m_aliases.lookup(aliasAt(line.substr(at)));
        // The parenthesis of `loc(` nests nothing.
        int around =
            m_brackets + m_parentheses - (m_deepest == kDeepestLocation);
        *m_defined = {
            std::max(m_defined->depth, inner.depth + std::max(around, 1)),
            m_defined->parts + inner.parts};
      }
      break;
    default:
      break;
    }
  }

  bool m_countsOps;
  size_t m_ops = 0;
  /// A region in generic form opens one of each, so they are counted apart.
  int m_brackets = 0, m_parentheses = 0;
  int m_operators = 0;
  llvm::StringMap<Extent> m_aliases;
  /// The alias whose definition this line is part of, and its limit.
  Extent *m_defined = nullptr;
  int m_deepest = 0;
};

} // namespace

std::optional<Excess> firstExcess(llvm::ArrayRef<StringRef> lines) {
  Gauge gauge(lines.size());
  for (const StringRef &line : lines)
    if (std::string message = gauge.add(line); !message.empty())
      return Excess{&line, std::move(message)};
  return std::nullopt;
}

} // namespace irscope
