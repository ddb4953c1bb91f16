#include "passes/catalog/CatalogPass.h"

#include "passes/catalog/Catalog.h"
#include "passes/catalog/Dialects.h"
#include "passes/rewrite/PassRun.h"

#include "mlir/InitAllPasses.h"

using namespace mlir;

namespace irscope {

template <class T>
void CatalogPass::addOption(const OptionSpec &spec, const T &initial) {
  llvm::cl::desc help(spec.help);
  if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    auto list =
        std::make_shared<ListOption<std::string>>(*this, spec.name, help);
    m_readers.push_back([list, initial] {
      return list->empty() ? initial : T(list->begin(), list->end());
    });
  } else {
    auto option = std::make_shared<Option<T>>(*this, spec.name, help,
                                              llvm::cl::init(initial));
    m_readers.push_back([option] { return T(option->getValue()); });
  }
}

CatalogPass::CatalogPass(const PassSpec &spec, const Flags &flags)
    : m_spec(spec), m_flags(flags) {
  for (const OptionSpec &option : spec.options)
    std::visit([&](const auto &initial) { addOption(option, initial); },
               option.defaultValue);
}

// MLIR copies the options' values itself.
CatalogPass::CatalogPass(const CatalogPass &other)
    : CatalogPass(other.m_spec, other.m_flags) {}

PassOptions CatalogPass::options() const {
  PassOptions options;
  for (auto [option, read] : llvm::zip(m_spec.options, m_readers))
    options.values[option.name] = read();
  return options;
}

void CatalogPass::getDependentDialects(DialectRegistry &registry) const {
  addOurDialects(registry);
}

void CatalogPass::runOnOperation() {
  ModuleOp module = getOperation();
  Lineages lineages;
  IdSource ids(0);
  module.walk([&](Operation *op) { lineages[op].id = ids.next(); });
  RunSettings settings{.step = 1};
  settings.disabled.insert_range(m_flags.disabled);

  PassRun run(module, lineages, std::move(settings));
  if (failed(run.run(m_spec.phases(options()))))
    return signalPassFailure();
  if (m_flags.explainRewrites)
    for (const wire::RewriteT &rewrite : run.applications())
      llvm::errs() << rewrite.name << ": " << rewrite.caption << " "
                   << rewrite.detail << "\n";
  if (m_flags.explainRefusals)
    for (const auto &[op, refusal] : run.refusals())
      emitRemark(op->getLoc())
          << refusal.rewrite << ": " << refusal.reason
          << (refusal.needsRetraining ? " (a fix needs retraining)" : "");
}

void registerPasses(const CatalogPass::Flags &flags) {
  registerAllPasses();
  for (const PassSpec &spec : ourPasses())
    registerPass(
        [&spec, &flags] { return std::make_unique<CatalogPass>(spec, flags); });
}

const PassRegistryEntry *findRegistered(StringRef name) {
  if (const PassInfo *pass = PassInfo::lookup(name))
    return pass;
  return PassPipelineInfo::lookup(name);
}

std::vector<const PassRegistryEntry *> upstreamPasses() {
  // MLIR lists its registry only by making a flag of each entry.
  auto earlier = llvm::cl::getRegisteredOptions();
  const PassPipelineCLParser flags("", "");
  std::vector<const PassRegistryEntry *> passes;
  llvm::SmallPtrSet<llvm::cl::Option *, 2> added;
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions()) {
    if (earlier.contains(name))
      continue;
    added.insert(option);
    if (const PassRegistryEntry *pass = findRegistered(name);
        pass && !findOurPass(name))
      passes.push_back(pass);
  }
  for (llvm::cl::Option *option : added)
    option->removeArgument();
  std::ranges::sort(passes, {}, &PassRegistryEntry::getPassArgument);
  return passes;
}

} // namespace irscope
