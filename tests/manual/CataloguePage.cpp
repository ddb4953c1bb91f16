// Prints docs/catalogue.md.

#include "passes/catalog/Catalog.h"
#include "passes/catalog/Presets.h"
#include "passes/rewrite/PassRun.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Format.h"

using namespace irscope;
using llvm::outs;
using llvm::StringRef;

namespace {

/// Plain text, as a cell of a table.
std::string cell(StringRef text) {
  std::string escaped;
  for (char letter : text) {
    if (StringRef("|*<").contains(letter))
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string code(StringRef text) {
  return text.empty() ? "" : "`" + text.str() + "`";
}

struct ValueText {
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const {
    return llvm::formatv("{0}", llvm::format("%g", value));
  }
  std::string operator()(const std::string &value) const { return value; }
  std::string operator()(const std::vector<std::string> &values) const {
    return llvm::join(values, ",");
  }
};

void printPresets() {
  outs() << "\n## Presets\n\n"
            "| Preset | Does | Options, with the default first |\n"
            "|---|---|---|\n";
  for (const Preset &preset : presets()) {
    std::vector<std::string> options;
    for (const PresetOption &option : preset.options) {
      std::vector<std::string> values;
      for (const PresetOption::Value &value : option.values)
        values.push_back(value.name.str());
      options.push_back(code(option.name) + ": " + llvm::join(values, ", "));
    }
    outs() << "| " << code(preset.name) << " | " << cell(preset.summary)
           << " | " << llvm::join(options, "; ") << " |\n";
  }
}

/// A rewrite is described under the first pass that has it. Most remove unused
/// ops, which is not said again.
void printPass(const PassSpec &pass, llvm::StringSet<> &described) {
  outs() << "\n### " << pass.name << "\n\n" << cell(pass.summary) << ".\n";
  if (!pass.options.empty())
    outs() << "\n| Option | Default | Does |\n|---|---|---|\n";
  for (const OptionSpec &option : pass.options)
    outs() << "| " << code(option.name) << " | "
           << code(std::visit(ValueText(), option.defaultValue)) << " | "
           << cell(option.help) << " |\n";

  std::string rows;
  std::vector<std::string> repeated;
  for (const Rewrite &rewrite : rewritesOf(pass.phases(defaultOptions(pass))))
    if (described.insert(rewrite.name).second)
      rows +=
          "| " + code(rewrite.name) + " | " + cell(rewrite.summary) + " |\n";
    else if (rewrite.name != removeUnused().name)
      repeated.push_back(code(rewrite.name));
  if (!rows.empty())
    outs() << "\n| Rewrite | Does |\n|---|---|\n" << rows;
  if (!repeated.empty())
    outs() << "\nFrom above: " << llvm::join(repeated, ", ") << ".\n";
}

bool isLoneRewrite(const PassSpec &pass) {
  return isRewriteName(pass.name) && pass.options.empty() &&
         pass.phases({}).front().rewrites.size() == 1;
}

} // namespace

int main() {
  outs() << "# Catalogue of passes and rewrites\n\n"
            "<!-- Generated: cmake --build build/release --target catalogue "
            "-->\n\n"
            "`--pipeline` takes these presets and passes, and `--disable` any "
            "pass or rewrite.\n"
            "[Pipelines](passes.md) has the syntax.\n";
  printPresets();
  outs() << "\n## Passes\n";
  llvm::StringSet<> described;
  for (const PassSpec &pass : ourPasses())
    if (!isLoneRewrite(pass))
      printPass(pass, described);
}
