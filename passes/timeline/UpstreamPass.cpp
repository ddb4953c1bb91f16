#include "passes/timeline/UpstreamPass.h"

#include "passes/catalog/CatalogPass.h"
#include "passes/catalog/InlineGuard.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace irscope {

// MLIR shows a pipeline's options to nothing but its own --help. An explicit
// instantiation may name a private member.
using OptionVisitor =
    std::function<void(function_ref<void(const detail::PassOptions &)>)>;
OptionVisitor PassRegistryEntry::*optionVisitor();
template <auto Member> struct Reveal {
  friend OptionVisitor PassRegistryEntry::*optionVisitor() { return Member; }
};
template struct Reveal<&PassRegistryEntry::optHandler>;

namespace {

using Complain = function_ref<LogicalResult(const Twine &)>;

/// Reaches the pointer by which a manager owns a pass.
struct Owner : OpPassManager::pass_iterator {
  using OpPassManager::pass_iterator::wrapped;
};

/// What a registered pipeline adds to a pass manager. Each entry is a pass, or
/// a nested manager.
FailureOr<std::vector<std::unique_ptr<Pass>>>
entriesOf(const PassText &pipeline, Complain complain) {
  OpPassManager manager(pipeline.anchors.empty()
                            ? ModuleOp::getOperationName()
                            : StringRef(pipeline.anchors.back()),
                        OpPassManager::Nesting::Implicit);
  if (failed(findRegistered(pipeline.name)
                 ->addToPipeline(manager, pipeline.optionsText(), complain)))
    return failure();
  return std::vector(std::move_iterator(Owner{manager.begin()}.wrapped()),
                     std::move_iterator(Owner{manager.end()}.wrapped()));
}

OpPassManager &nestedIn(OpPassManager &manager, ArrayRef<std::string> anchors) {
  OpPassManager *nested = &manager;
  for (const std::string &anchor : anchors)
    nested = anchor == OpPassManager::getAnyOpAnchorName()
                 ? &nested->nestAny()
                 : &nested->nest(anchor);
  return *nested;
}

LogicalResult addTo(OpPassManager &manager, const PassText &pass,
                    Complain complain) {
  const PipelinePart *part = pass.part.get();
  PassText edits;
  if (part)
    for (const auto &[name, value] : pass.options)
      if (part->options.lookup(name) != value)
        edits.options[name] = value;
  // The options of a pass inside a nested manager are out of reach.
  if (!part || !part->entry ||
      (!edits.options.empty() && pass.anchors != part->pipeline.anchors))
    return findRegistered(pass.name)->addToPipeline(
        nestedIn(manager, pass.anchors), pass.optionsText(), complain);

  auto entries = entriesOf(part->pipeline, complain);
  if (failed(entries))
    return failure();
  std::unique_ptr<Pass> &entry = (*entries)[*part->entry];
  if (!edits.options.empty() &&
      failed(entry->initializeOptions(edits.optionsText(), complain)))
    return failure();
  nestedIn(manager, part->pipeline.anchors).addPass(std::move(entry));
  return success();
}

} // namespace

llvm::Expected<std::vector<PassText>> unfold(const PassText &written) {
  std::vector<PassText> whole{written}, passes;
  if (!PassPipelineInfo::lookup(written.name))
    return whole;
  // Whoever plans it says what is wrong with its options.
  auto entries = entriesOf(written, [](const Twine &) { return failure(); });
  if (failed(entries))
    return whole;
  for (auto [index, entry] : llvm::enumerate(*entries)) {
    std::string text;
    llvm::raw_string_ostream out(text);
    entry->printAsTextualPipeline(out);
    // Under a name of no op, since a leading builtin.module would be dropped.
    llvm::Expected<std::vector<PassText>> inside =
        splitPipeline("top(" + text + ")");
    if (!inside)
      return inside.takeError();
    for (PassText &pass : *inside) {
      if (!findRegistered(pass.name))
        return whole;
      pass.anchors.erase(pass.anchors.begin());
      pass.anchors.insert(pass.anchors.begin(), written.anchors.begin(),
                          written.anchors.end());
      pass.part = std::make_shared<PipelinePart>(PipelinePart{
          written,
          inside->size() == 1 ? std::optional<size_t>(index) : std::nullopt,
          pass.options, passes.empty()});
      passes.push_back(std::move(pass));
    }
  }
  return passes;
}

bool canPrintOptions(const PassRegistryEntry &entry) {
  return entry.getPassArgument() != "llvm-use-default-visibility";
}

std::vector<wire::PassOptionT> optionsOf(const PassRegistryEntry &entry) {
  std::vector<wire::PassOptionT> described;
  (entry.*optionVisitor())([&](const detail::PassOptions &options) {
    std::string text = "pass";
    llvm::raw_string_ostream out(text);
    if (canPrintOptions(entry))
      options.print(out);
    PassText::Options defaults;
    if (auto printed = llvm::expectedToOptional(splitPipeline(text)))
      defaults = printed->front().options;
    // Only this kind of cast reaches a protected base.
    const auto &command = (const llvm::cl::SubCommand &)options;
    for (const auto &[name, option] : command.OptionsMap) {
      std::string value = defaults.lookup(name.str());
      described.push_back({.name = name.str(),
                           .value = value,
                           .defaultValue = value,
                           .help = option->HelpStr.trim().str(),
                           .isFlag = value == "true" || value == "false"});
    }
  });
  std::ranges::sort(described, {}, &wire::PassOptionT::name);
  return described;
}

LogicalResult runRegistered(const PassText &pass, ModuleOp module) {
  MLIRContext *context = module.getContext();
  PassManager manager(context, ModuleOp::getOperationName(),
                      OpPassManager::Nesting::Implicit);
  manager.enableVerifier(false);
  guardInlining(manager);
  auto complain = [&](const Twine &message) -> LogicalResult {
    return emitError(UnknownLoc::get(context), message);
  };
  return failure(failed(addTo(manager, pass, complain)) ||
                 failed(manager.run(module)));
}

} // namespace irscope
