#include "passes/timeline/Pipeline.h"

#include "model/wire/Steps.h"
#include "passes/catalog/Catalog.h"
#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/Presets.h"
#include "passes/timeline/Inputs.h"
#include "passes/timeline/UpstreamPass.h"
#include "passes/tune/Fix.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using llvm::createStringError;

namespace irscope {
namespace {

llvm::Error unknownName(StringRef name, StringRef what) {
  std::string message = llvm::formatv("there is no {0} '{1}'", what, name);
  unsigned nearest = 3;
  StringRef guess;
  auto consider = [&](StringRef known) {
    unsigned distance =
        known.ends_with("-" + name.str()) ? 1 : name.edit_distance(known);
    if (distance < nearest)
      std::tie(nearest, guess) = std::tuple(distance, known);
  };
  for (const Preset &preset : presets())
    consider(preset.name);
  for (const PassSpec &pass : ourPasses())
    consider(pass.name);
  for (const PassRegistryEntry *pass : upstreamPasses())
    consider(pass->getPassArgument());
  return createStringError(guess.empty() ? message
                                         : message + "; did you mean '" +
                                               guess.str() + "'?");
}

/// "a, b or c"
template <class Items> std::string namesOf(const Items &items) {
  std::string text;
  for (auto [index, item] : llvm::enumerate(items))
    text += (index == 0                 ? ""
             : index + 1 < items.size() ? ", "
                                        : " or ") +
            item.name.str();
  return text;
}

struct Expansion {
  /// Whether `--io int` was given.
  bool wantsIntegerIo;
  std::vector<PassText> passes;
  bool usesPreset = false, hasIntegerIo = false;

  llvm::Error add(StringRef pipeline) {
    llvm::Expected<std::vector<PassText>> items = splitPipeline(pipeline);
    if (!items)
      return items.takeError();
    for (const PassText &item : *items) {
      const Preset *preset = findPreset(item.name);
      if (llvm::Error error = preset ? add(*preset, item.options) : add(item))
        return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error add(const PassText &written) {
    llvm::Expected<std::vector<PassText>> unfolded = unfold(written);
    if (unfolded)
      llvm::append_range(passes, *unfolded);
    return unfolded.takeError();
  }

  llvm::Error add(const Preset &preset, const PassText::Options &given) {
    usesPreset = true;
    for (const auto &[name, value] : given)
      if (!std::ranges::count(preset.options, name, &PresetOption::name))
        return createStringError("the preset " + preset.name +
                                 (preset.options.empty()
                                      ? " has no options"
                                      : " has no option '" + name + "'; try " +
                                            namesOf(preset.options)));
    std::string pipeline = preset.pipeline;
    for (const PresetOption &option : preset.options) {
      llvm::Expected<const PresetOption::Value *> value = choose(option, given);
      if (!value)
        return value.takeError();
      std::string slot = "<" + option.name.str() + ">";
      for (size_t at = pipeline.find(slot); at != std::string::npos;
           at = pipeline.find(slot))
        pipeline.replace(at, slot.size(), (*value)->text);
    }
    return add(pipeline);
  }

  llvm::Expected<const PresetOption::Value *>
  choose(const PresetOption &option, const PassText::Options &given) {
    bool isIo = option.name == kIoOption;
    const PresetOption::Value *value =
        &option.values[isIo && wantsIntegerIo ? 1 : 0];
    if (auto written = given.find(option.name.str()); written != given.end()) {
      StringRef name = StringRef(written->second).trim("\"'");
      auto found = llvm::find_if(option.values, [&](const auto &each) {
        return each.name.equals_insensitive(name);
      });
      if (found == option.values.end())
        return createStringError(option.name + " cannot be '" + name +
                                 "' here; try " + namesOf(option.values));
      value = &*found;
    }
    hasIntegerIo |= isIo && value != option.values.data();
    return value;
  }
};

/// Puts each fix's pass beside the last pass that has its anchor's name.
llvm::Error placeFixes(std::vector<PassText> &passes,
                       ArrayRef<std::string> fixes) {
  // What goes in front of each pass, and at the end. A fix that follows one
  // pass comes before a fix that precedes the next.
  std::vector<std::array<std::vector<PassText>, 2>> gaps(passes.size() + 1);
  for (const std::string &fix : fixes) {
    llvm::Expected<FixPass> place = passOfFix(fix);
    if (!place)
      return place.takeError();
    auto anchor = std::ranges::find(passes.rbegin(), passes.rend(),
                                    place->anchor, &PassText::name);
    if (anchor == passes.rend() ||
        !std::ranges::count(passes, "calibrate", &PassText::name))
      return createStringError("--fix needs a pipeline that calibrates and "
                               "quantizes, such as int8");
    llvm::Expected<std::vector<PassText>> pass = splitPipeline(place->text);
    if (!pass)
      return pass.takeError();
    size_t gap = passes.rend() - anchor - !place->goesAfter;
    llvm::append_range(gaps[gap][!place->goesAfter], *pass);
  }
  for (size_t gap = gaps.size(); gap-- > 0;)
    for (const std::vector<PassText> &added : llvm::reverse(gaps[gap]))
      passes.insert(passes.begin() + ptrdiff_t(gap), added.begin(),
                    added.end());
  return llvm::Error::success();
}

/// All of a pass's options, as MLIR has them after parsing `options`.
llvm::Expected<PassText::Options> parsedOptions(const PassRegistryEntry &entry,
                                                StringRef options) {
  OpPassManager manager(OpPassManager::Nesting::Implicit);
  std::string complaint;
  if (failed(entry.addToPipeline(manager, options, [&](const Twine &message) {
        complaint = message.str();
        return failure();
      })))
    return createStringError(
        "the options of " + entry.getPassArgument() + " cannot be '" + options +
        "'" +
        (complaint.empty() ? "" : ": " + StringRef(complaint).trim().str()));
  std::string text;
  llvm::raw_string_ostream out(text);
  if (manager.size() == 1 && canPrintOptions(entry))
    manager.begin()->printAsTextualPipeline(out);
  llvm::Expected<std::vector<PassText>> printed = splitPipeline(text);
  if (!printed)
    return printed.takeError();
  if (printed->size() != 1 || printed->front().name != entry.getPassArgument())
    return PassText::Options();
  return printed->front().options;
}

llvm::Error describeOptions(PlannedPass &planned, const PassText &pass,
                            const PassRegistryEntry &entry) {
  auto given = parsedOptions(entry, pass.optionsText());
  if (!given)
    return given.takeError();
  for (wire::PassOptionT &option : optionsOf(entry)) {
    // MLIR prints neither a pipeline's options, nor a list that is empty.
    for (const PassText::Options *known :
         {&pass.options, &std::as_const(*given)})
      if (known->contains(option.name))
        option.value = known->lookup(option.name);
    planned.step.options.push_back(std::make_unique<wire::PassOptionT>(option));
  }
  return llvm::Error::success();
}

/// Gives a pass that reads samples the source's, unless it names its own.
void supplyData(PlannedPass &planned, PassOptions &options,
                const wire::SourceT &source) {
  auto supply = [&](const char *name, const std::string &value) {
    if (options.values.contains(name) && planned.written.options.contains(name))
      return options.get<std::string>(name);
    // Handed over as it is, since not every path survives quoting.
    options.values[name] = value;
    std::erase_if(planned.step.options,
                  [&](const auto &option) { return option->name == name; });
    return value;
  };
  supply("signature", source.signature);
  planned.dataStamp =
      stampOf(supply("data", source.data),
              {supply("resize", source.resize), supply("mean", source.mean),
               supply("scale", source.scale)});
}

llvm::Expected<PlannedPass> plan(PassText pass, const wire::SourceT &source,
                                 unsigned step) {
  const PassRegistryEntry *entry = findRegistered(pass.name);
  if (!entry)
    return unknownName(pass.name, "pass or preset");
  for (const auto &option : source.options)
    if (option->step == step)
      pass.options[option->name] = quotedOption(option->value);
  PlannedPass planned{pass, findOurPass(pass.name)};
  if (llvm::Error error = describeOptions(planned, pass, *entry))
    return error;

  auto isEnabled = [&](StringRef name) {
    return !llvm::is_contained(source.disabled, name);
  };
  PassText job = pass;
  job.options.erase("method");
  planned.jobText = job.text();
  planned.step.pass = pass.name;
  planned.step.summary = entry->getPassDescription();
  planned.step.enabled = isEnabled(pass.name);
  if (pass.part) {
    planned.step.partOf = pass.part->pipeline.name;
    planned.step.enabled &= isEnabled(planned.step.partOf);
  }
  if (!planned.spec) {
    planned.step.tracing =
        wire::isTraced(source, step) ? wire::Tracing::On : wire::Tracing::Off;
    return planned;
  }

  CatalogPass::Flags flags;
  CatalogPass parser(*planned.spec, flags);
  (void)parser.initializeOptions(pass.optionsText(),
                                 [](const Twine &) { return failure(); });
  PassOptions options = parser.options();
  if (options.values.contains("data"))
    supplyData(planned, options, source);
  planned.phases = planned.spec->phases(options);
  for (const Rewrite &rewrite : rewritesOf(planned.phases))
    planned.step.switches.push_back(std::make_unique<wire::SwitchT>(
        wire::SwitchT{.name = rewrite.name,
                      .summary = rewrite.summary,
                      .enabled = isEnabled(rewrite.name)}));
  return planned;
}

} // namespace

bool hasIntegerIo(const wire::SourceT &source) {
  Expansion expansion{source.integerIo};
  llvm::consumeError(expansion.add(source.pipeline));
  return expansion.hasIntegerIo;
}

llvm::Expected<Plan> planPipeline(const wire::SourceT &source) {
  for (const std::string &name : source.disabled)
    if (!isRewriteName(name) && !findRegistered(name))
      return unknownName(name, "pass or rewrite");
  Expansion expansion{source.integerIo};
  if (llvm::Error error = expansion.add(source.pipeline))
    return error;
  if (source.integerIo && !expansion.hasIntegerIo)
    return createStringError("--io int needs a preset that quantizes "
                             "activations, such as int8, without io=float");

  if (llvm::Error error = placeFixes(expansion.passes, source.fixes))
    return error;

  Plan result{.usesPreset = expansion.usesPreset};
  for (PassText &pass : expansion.passes) {
    auto planned = plan(std::move(pass), source,
                        source.files.size() + result.passes.size());
    if (!planned)
      return planned.takeError();
    result.passes.push_back(std::move(*planned));
  }
  return result;
}

} // namespace irscope
