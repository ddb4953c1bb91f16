#include "passes/catalog/Catalog.h"

#include "passes/calibrate/Passes.h"
#include "passes/canonical/Passes.h"
#include "passes/composite/Passes.h"
#include "passes/flex/Passes.h"
#include "passes/freeze/Passes.h"
#include "passes/fusion/Passes.h"
#include "passes/lower/Passes.h"
#include "passes/quant/Passes.h"
#include "passes/rewrite/PassRun.h"
#include "passes/tfquant/Passes.h"
#include "passes/tune/Passes.h"
#include "passes/verify/Passes.h"
#include "passes/weights/Passes.h"

namespace irscope {
namespace {

/// A row here gives a pass its flag, its checkboxes and its help.
std::vector<PassSpec> listedPasses() {
  std::vector<PassSpec> passes = {
      pruneGraphs(),
      functionalizeControlFlow(),
      coarsenIslands(),
      executorToFunctional(),
      optimizeGlobalTensors(),
      freezeGlobalTensors(),
      prepareCompositeFunctions(),
      inlineCalls(),
      tfShapeInference(),
      tfLayoutOptimization(),
      legalizeControlFlow(),
      lowerTensorLists(),
      identifyDilatedConv(),
      prepareTf(),
      legalizeTf(),
      raiseCustomOps(),
      splitMergedOperands(),
      pushTransposes(),
      optimizeBroadcasts(),
      optimize(),
      optimizeBatchMatMul(),
      optimizeOpOrder(),
      canonicalizeTfl(),
      clampInfinities(),
      runtimeVerify(),
      tfToFlex(),
      tfToCustom(),
  };
  for (auto family : {calibrationPasses, quantizationPasses, weightPasses,
                      tuningPasses, tfQuantizerPasses})
    llvm::append_range(passes, family());
  return passes;
}

struct Catalog {
  std::vector<PassSpec> passes = listedPasses();
  llvm::StringSet<> rewriteNames;

  Catalog() {
    std::vector<PassSpec> alone;
    for (const PassSpec &pass : passes)
      for (const Rewrite &rewrite :
           rewritesOf(pass.phases(defaultOptions(pass))))
        if (rewriteNames.insert(rewrite.name).second && !rewrite.rules.empty())
          alone.push_back({rewrite.name,
                           rewrite.summary,
                           {},
                           [rewrite](const PassOptions &) {
                             return std::vector<Phase>{{{rewrite}}};
                           }});
    llvm::append_range(passes, alone);
  }
};

const Catalog &catalog() {
  static const Catalog instance;
  return instance;
}

} // namespace

llvm::ArrayRef<PassSpec> ourPasses() { return catalog().passes; }

const PassSpec *findOurPass(llvm::StringRef name) {
  const std::vector<PassSpec> &passes = catalog().passes;
  auto found = std::ranges::find(passes, name, &PassSpec::name);
  return found == passes.end() ? nullptr : &*found;
}

PassOptions defaultOptions(const PassSpec &pass) {
  PassOptions options;
  for (const OptionSpec &option : pass.options)
    options.values[option.name] = option.defaultValue;
  return options;
}

std::vector<Rewrite> rewritesOf(const std::vector<Phase> &phases) {
  std::vector<Rewrite> rewrites;
  llvm::StringSet<> seen;
  for (const Phase &phase : phases)
    for (const Rewrite &rewrite : phase.rewrites)
      if (seen.insert(rewrite.name).second)
        rewrites.push_back(rewrite);
  if (Rewrite unused = removeUnused();
      !seen.contains(unused.name) &&
      llvm::any_of(phases, [](const Phase &phase) { return !phase.run; }))
    rewrites.push_back(unused);
  return rewrites;
}

bool isRewriteName(llvm::StringRef name) {
  return catalog().rewriteNames.contains(name);
}

} // namespace irscope
