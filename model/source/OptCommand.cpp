#include "model/source/OptCommand.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>
#include <vector>

namespace irscope {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\f\v";

/// What pasted text has in place of a space: a byte order mark, a no-break
/// space, and the ways of sh, PowerShell and cmd to continue a line.
constexpr std::string_view kGaps[] = {"\ufeff", "\u00a0", "\r",
                                      "\\\n",   "`\n",    "^\n"};

/// How the flags begin that are MlirOptMain's or LLVM's own, and name no pass.
constexpr std::string_view kToolFlags[] = {"allow-unregistered-dialect",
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

bool isSpace(char letter) { return kSpaces.find(letter) != kSpaces.npos; }

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(kSpaces) + 1);
  return text.erase(0, text.find_first_not_of(kSpaces));
}

/// The commands of a shell's line. One that reads the output of the one before
/// begins with the word "|".
std::vector<Command> commandsOf(std::string_view line) {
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
    } else if (!quote && isSpace(letter)) {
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

bool isOptTool(std::string word) {
  word.erase(word.find_last_not_of('}') + 1);
  std::string name = std::filesystem::path(word).stem();
  return !word.starts_with('-') &&
         (name.ends_with("-opt") || name.ends_with("_opt"));
}

/// Between a word's dashes and its value; empty if it is no flag.
std::string flagOf(const std::string &word) {
  std::string flag = word.substr(0, word.starts_with('-') ? word.find('=') : 0);
  return flag.erase(0, flag.find_first_not_of('-'));
}

bool takesPipeline(const std::string &flag) {
  return flag == "pass-pipeline" || flag == "p";
}

void addPasses(std::span<const std::string> words, std::string &pipeline) {
  auto add = [&](const std::string &pass) {
    pipeline += (pipeline.empty() || pass.empty() ? "" : ",") + pass;
  };
  for (size_t at = 0; at < words.size(); ++at) {
    std::string flag = flagOf(words[at]);
    size_t sign = words[at].find('=');
    std::string value =
        sign == std::string::npos ? "" : trimmed(words[at].substr(sign + 1));
    if (takesPipeline(flag))
      add(value.empty() && at + 1 < words.size() ? trimmed(words[++at])
                                                 : value);
    else if (!flag.empty() && flag != "o" &&
             std::ranges::none_of(kToolFlags, [&](std::string_view own) {
               return flag.starts_with(own);
             }))
      add(value.empty() || value.starts_with('{') ? flag + value
                                                  : flag + "{" + value + "}");
  }
}

/// Whether each word is a flag, a flag's pipeline, or something like a file.
/// Any other would be dropped, although it may be meant as a pass.
bool areArguments(std::span<const std::string> words) {
  for (bool isValue = false; const std::string &word : words) {
    std::string flag = flagOf(word);
    if (flag.find_first_of("{(,") != std::string::npos ||
        (!isValue && !word.starts_with('-') &&
         word.find_first_of("./%<>") == std::string::npos))
      return false;
    isValue = word.find('=') == std::string::npos &&
              (takesPipeline(flag) || flag == "o");
  }
  return true;
}

} // namespace

std::string pipelineOfCommand(std::string_view line) {
  std::string pipeline;
  bool hasFile = false;
  for (const Command &command : commandsOf(line)) {
    bool isPiped = !command.empty() && command.front() == "|";
    auto tool = std::ranges::find_if(command, isOptTool);
    if (!pipeline.empty() && (!isPiped || tool == command.end()))
      break;
    hasFile = (hasFile && isPiped) || std::ranges::count(command, "%s") ||
              std::ranges::count(command, "<%s");
    if (hasFile && tool != command.end())
      addPasses({tool + 1, command.end()}, pipeline);
  }
  return pipeline;
}

std::string pipelineOfTyped(std::string text) {
  for (std::string_view gap : kGaps)
    for (size_t at = text.find(gap); at != std::string::npos;
         at = text.find(gap, at))
      text.replace(at, gap.size(), gap == "\r" ? "\n" : " ");
  text = trimmed(text);
  Command words = commandsOf(text).front();
  if (words.size() == 1 && text.find_first_of("\"'") == 0)
    return words.front();
  auto tool = std::ranges::find_if(words, isOptTool);
  bool hasTool = !text.starts_with('-') && tool != words.end();
  // Before a tool may stand a prompt or "RUN:", but no passes.
  if ((hasTool && text.find_first_of("{(,") < text.find(*tool)) ||
      !areArguments({hasTool ? tool + 1 : words.begin(), words.end()}))
    return text;
  std::string pipeline =
      pipelineOfCommand((hasTool ? "%s " : "%s any-opt ") + text);
  return pipeline.empty() ? text : pipeline;
}

} // namespace irscope
