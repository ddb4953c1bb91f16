#include "model/formats/RunLines.h"

#include "model/source/OptCommand.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace irscope {
namespace {

/// Substitutions that each name the one before twice would never end.
constexpr size_t kLongestCommand = 1 << 16;
constexpr size_t kMostDirectives = 500;

class Script {
public:
  void define(StringRef text) {
    auto [name, value] = text.split('=');
    name = name.trim();
    if (!name.starts_with("%{"))
      return;
    auto known = std::ranges::find(m_defined, name, &Substitution::first);
    if (known == m_defined.end())
      m_defined.emplace_back(name, value.trim());
    else
      known->second = value.trim();
  }

  /// As lit does it: each substitution once, the latest first. Empty when it
  /// grows too long. Whether a "%if" holds is not known, so it is left out.
  std::string expand(std::string line) const {
    for (const auto &[name, value] : llvm::reverse(m_defined)) {
      llvm::SmallVector<StringRef> parts;
      StringRef(line).split(parts, name);
      if (line.size() + (parts.size() - 1) * value.size() > kLongestCommand)
        return "";
      line = llvm::join(parts, value);
    }
    auto [before, conditional] = StringRef(line).split("%if ");
    return (before + conditional.rsplit("%}").second).str();
  }

private:
  using Substitution = std::pair<std::string, std::string>;
  std::vector<Substitution> m_defined;
};

} // namespace

std::string pipelineOfRunLines(llvm::ArrayRef<StringRef> lines) {
  Script script;
  std::string text;
  size_t count = 0;
  for (StringRef line : lines) {
    line = line.ltrim();
    if (!line.consume_front("//"))
      continue;
    auto [keyword, rest] = line.ltrim("/ \t").split(':');
    if (keyword != "RUN" && keyword != "DEFINE" && keyword != "REDEFINE")
      continue;
    if (++count > kMostDirectives)
      break;
    rest = rest.trim();
    bool goesOn = rest.consume_back("\\");
    text += (text.empty() ? "" : " ") + rest.rtrim().str();
    if (goesOn)
      continue;
    if (keyword != "RUN")
      script.define(text);
    else if (std::string found = pipelineOfCommand(script.expand(text));
             !found.empty())
      return found;
    text.clear();
  }
  return "";
}

} // namespace irscope
