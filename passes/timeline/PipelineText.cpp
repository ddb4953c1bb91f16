#include "passes/timeline/PipelineText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace irscope {
namespace {

constexpr StringRef kSpaces = " \t\r\n\f\v";

/// Takes the text before the first of `stops` that is outside braces and
/// quotes.
StringRef takeUntil(StringRef &text, StringRef stops) {
  size_t at = 0;
  for (int depth = 0; at < text.size() && (depth || !stops.contains(text[at]));
       ++at) {
    if (text[at] == '"' || text[at] == '\'')
      at = std::min(text.find(text[at], at + 1), text.size() - 1);
    else
      depth += (text[at] == '{') - (text[at] == '}' && depth);
  }
  StringRef taken = text.take_front(at);
  text = text.drop_front(at);
  return taken.trim();
}

/// Spaces and line ends part passes too, but not a pass from its options.
StringRef takePass(StringRef &text) {
  const char *start = text.begin(), *end = nullptr;
  do {
    end = takeUntil(text, kSpaces).end();
    text = text.ltrim();
  } while (text.starts_with("{"));
  return {start, size_t(end - start)};
}

llvm::Error unbalanced(StringRef what) {
  return llvm::createStringError("the pipeline's " + what + " do not pair up");
}

} // namespace

std::string PassText::optionsText() const {
  std::vector<std::string> pairs;
  for (const auto &[key, value] : options)
    pairs.push_back(key + "=" + value);
  return llvm::join(pairs, " ");
}

std::string PassText::text() const {
  std::string text = options.empty() ? name : name + "{" + optionsText() + "}";
  for (const std::string &anchor : llvm::reverse(anchors))
    text = anchor + "(" + text + ")";
  return text;
}

llvm::Expected<std::vector<PassText>> splitPipeline(StringRef pipeline) {
  std::vector<PassText> passes;
  std::vector<std::string> anchors;
  while (!pipeline.empty()) {
    StringRef item = takeUntil(pipeline, ",()");
    char stop = pipeline.empty() ? ',' : pipeline.front();
    pipeline = pipeline.substr(1);
    if (stop == '(') {
      anchors.push_back(item.str());
      continue;
    }
    while (!item.empty()) {
      StringRef word = takePass(item);
      auto [name, options] = word.split('{');
      if (word.contains('{') && !options.consume_back("}"))
        return unbalanced("braces");
      PassText &pass =
          passes.emplace_back(anchors, name.trim().ltrim('-').str());
      if (!anchors.empty() && anchors.front() == "builtin.module")
        pass.anchors.erase(pass.anchors.begin());
      while (!(options = options.ltrim()).empty()) {
        StringRef option = takeUntil(options, kSpaces);
        auto [key, value] = option.split('=');
        pass.options[key.str()] = option.contains('=') ? value : "true";
      }
    }
    if (stop == ')') {
      if (anchors.empty())
        return unbalanced("parentheses");
      anchors.pop_back();
    }
  }
  if (!anchors.empty())
    return unbalanced("parentheses");
  return passes;
}

std::string quotedOption(StringRef value) {
  StringRef rest = value;
  takeUntil(rest, " \t()");
  if (rest.empty() && value.find_first_of("\"'") == StringRef::npos)
    return value.str();
  StringRef quote = value.contains('"') ? "'" : "\"";
  return (quote + value + quote).str();
}

} // namespace irscope
