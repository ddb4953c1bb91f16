#include "model/formats/RunLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace irscope {
namespace {

/// Substitutions that each name the one before twice would never end.
constexpr size_t kLongestCommand = 1 << 16;
constexpr size_t kMostDirectives = 500;

/// How the flags begin that are MlirOptMain's or LLVM's own, and name no pass.
constexpr StringRef kToolFlags[] = {"allow-unregistered-dialect",
                                    "debug",
                                    "dump-pass-pipeline",
                                    "elide-resource-data",
                                    "emit-bytecode",
                                    "irdl-file",
                                    "load-dialect-plugin",
                                    "load-pass-plugin",
                                    "log-",
                                    "mlir-",
                                    "no-implicit-module",
                                    "output-split-marker",
                                    "remark",
                                    "run-reproducer",
                                    "show-dialects",
                                    "split-input-file",
                                    "verify-diagnostics",
                                    "verify-each",
                                    "verify-roundtrip"};

using Command = std::vector<std::string>;

/// The commands of a shell's line. One that reads the output of the one before
/// begins with the word "|".
std::vector<Command> commandsOf(StringRef line) {
  std::vector<Command> commands(1);
  std::string word;
  auto endWord = [&] {
    if (!word.empty())
      commands.back().push_back(std::exchange(word, ""));
  };
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    char letter = line[at];
    if (letter == '\\' && quote != '\'' && at + 1 < line.size()) {
      word += line[++at];
    } else if (quote ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote ? 0 : letter;
    } else if (!quote && llvm::isSpace(letter)) {
      endWord();
    } else if (!quote && (letter == '|' || letter == ';' ||
                          line.substr(at).starts_with("&&"))) {
      endWord();
      commands.push_back(letter == '|' ? Command{"|"} : Command());
      at += letter == '&';
    } else {
      word += letter;
    }
  }
  endWord();
  return commands;
}

bool isOptTool(StringRef word) {
  StringRef name = llvm::sys::path::stem(word.rtrim('}'));
  return !word.starts_with("-") &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

void addPasses(llvm::ArrayRef<std::string> words,
               std::vector<std::string> &passes) {
  for (size_t at = 0; at < words.size(); ++at) {
    auto [flag, value] = StringRef(words[at]).split('=');
    if (!flag.starts_with("-"))
      continue;
    flag = flag.ltrim('-');
    if (flag == "pass-pipeline" || flag == "p") {
      if (value.empty() && at + 1 < words.size())
        value = words[++at];
      if (!value.trim().empty())
        passes.push_back(value.trim().str());
    } else if (!flag.empty() && flag != "o" &&
               llvm::none_of(kToolFlags, [&](StringRef own) {
                 return flag.starts_with(own);
               })) {
      value = value.trim();
      bool isBare = value.empty() || value.starts_with("{");
      passes.push_back(
          (isBare ? flag + value : flag + "{" + value + "}").str());
    }
  }
}

/// Of the tools that the file passes through, one after another.
std::string pipelineOf(StringRef line) {
  std::vector<std::string> passes;
  bool hasFile = false;
  for (const Command &command : commandsOf(line)) {
    bool isPiped = !command.empty() && command.front() == "|";
    auto tool = llvm::find_if(command, isOptTool);
    if (!passes.empty() && (!isPiped || tool == command.end()))
      break;
    hasFile = (hasFile && isPiped) || llvm::any_of(command, [](StringRef word) {
                return word.ltrim('<') == "%s";
              });
    if (hasFile && tool != command.end())
      addPasses(llvm::ArrayRef(command).drop_front(tool - command.begin() + 1),
                passes);
  }
  return llvm::join(passes, ",");
}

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
    else if (std::string found = pipelineOf(script.expand(text));
             !found.empty())
      return found;
    text.clear();
  }
  return "";
}

} // namespace irscope
