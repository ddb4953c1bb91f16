#include "app/cli/Completion.h"

#include "app/cli/Output.h"
#include "ui/client/Engine.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace irscope {
namespace {

/// Only `word`'s end, from `start`, is being completed.
struct Offers {
  std::string word;
  size_t start = 0;

  void add(const std::string &name, const std::string &help = "") const {
    if (name.starts_with(word.substr(start)))
      std::cout << word.substr(0, start) << name << '\t'
                << printable(help.substr(0, help.find('\n'))) << '\n';
  }
};

void offerPasses(Offers offers, bool withPresets) {
  if (size_t last = offers.word.find_last_of(",("); last != std::string::npos)
    offers.start = last + 1;
  auto catalog = Engine().call<wire::CatalogT>(wire::GetCatalogT());
  if (withPresets)
    for (const auto &preset : catalog.presets)
      offers.add(preset->name, preset->summary);
  for (const auto &pass : catalog.passes)
    offers.add(pass->name, pass->summary);
}

/// Says whether the value may be a file.
bool offerValues(const Offers &offers, const CLI::Option &option) {
  bool isPipeline = option.check_name("--pipeline");
  if (isPipeline || option.check_name("--disable") ||
      option.check_name("--compare")) {
    offerPasses(offers, isPipeline);
    return false;
  }
  // CLI11 shows a set of choices only in the type's name: "TEXT:{a,b}".
  std::string type = option.get_type_name();
  size_t brace = type.find('{');
  if (brace == std::string::npos)
    return true;
  for (const std::string &choice :
       CLI::detail::split(type.substr(brace + 1, type.size() - brace - 2), ','))
    offers.add(choice);
  return false;
}

} // namespace

int printCompletions(const CLI::App &program,
                     std::span<const std::string> words) {
  Offers offers{words.empty() ? "" : words.back()};
  const std::vector<const CLI::App *> subcommands =
      program.get_subcommands(nullptr);
  const CLI::App *app = &program;
  auto takingValue = [&](const std::string &word) -> const CLI::Option * {
    const CLI::Option *option = app->get_option_no_throw(word);
    return option && option->nonpositional() && option->get_expected_min() > 0
               ? option
               : nullptr;
  };

  const CLI::Option *pending = nullptr;
  bool hasOperand = false;
  for (const std::string &word : words.first(words.size() - !words.empty())) {
    if (std::exchange(pending, nullptr))
      continue;
    pending = takingValue(word);
    if (word.starts_with('-') || std::exchange(hasOperand, true))
      continue;
    auto named = std::ranges::find(subcommands, word, &CLI::App::get_name);
    if (named != subcommands.end())
      app = *named;
  }
  if (size_t equals = offers.word.find('=');
      !pending && equals != std::string::npos) {
    pending = takingValue(offers.word.substr(0, equals));
    offers.start = pending ? equals + 1 : 0;
  }

  if (pending)
    return offerValues(offers, *pending);
  if (offers.word.starts_with('-')) {
    for (const CLI::Option *option : app->get_options())
      for (const std::string &name : option->get_lnames())
        offers.add("--" + name, option->get_description());
    return 0;
  }
  if (!hasOperand)
    for (const CLI::App *subcommand : subcommands)
      offers.add(subcommand->get_name(), subcommand->get_description());
  return 1;
}

} // namespace irscope
