#include "model/dialect/common/Canonical.h"
#include "model/dialect/common/Quantization.h"
#include "model/dialect/quantfork/QuantforkOps.h"
#include "model/dialect/tfl/TflDialect.h"
#include "passes/canonical/Passes.h"
#include "passes/canonical/Rewrites.h"
#include "passes/fold/Fold.h"
#include "passes/fusion/Rewrites.h"

using namespace mlir;

namespace irscope {
namespace {

using namespace canonical;

/// Keeps `rewrite` away from the ops for which `spared` holds.
Rewrite except(bool (*spared)(Operation *), Rewrite rewrite) {
  for (Rewrite::Rule &rule : rewrite.rules)
    rule.apply = [spared, apply = rule.apply](Operation *op,
                                              RewriterBase &rewriter) {
      return spared(op) ? NoMatch() : apply(op, rewriter);
    };
  return rewrite;
}

bool isQuantized(Operation *op) {
  return quantizationOf(op->getResult(0)).has_value();
}

std::vector<Rewrite> canonicalRewrites() {
  std::vector<Rewrite> rewrites = {
      except(isQuantized, removeNeutralArithmetic()),
      foldMulByZero(),
      removeIdleOp(),
      removeIdleBound(),
      removeWholeUpdate(),
      removeRecordedFakeQuant(),
      cancelUnpackPack(),
      cancelStorageCasts(),
      removeReshape(),
      mergeReshapes(),
      addAxesByReshape(),
      lowerTransposeRank(),
      broadcastBeforeDiv(),
      dropZeroBias(),
      dropEmptyParts(),
      narrowIndices(),
      captureLoopInvariants(),
      dropUnusedLoopValues()};
  // They all rely on what the verifier checks.
  for (Rewrite &rewrite : rewrites)
    rewrite = except(tfl::isUnchecked, std::move(rewrite));
  return rewrites;
}

class RulePattern final : public RewritePattern {
public:
  RulePattern(const Rewrite::Rule &rule, MLIRContext *context)
      : RewritePattern(rule.root, 1, context), m_apply(rule.apply) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Outcome outcome = m_apply(op, rewriter);
    if (auto *refused = std::get_if<Refused>(&outcome))
      return rewriter.notifyMatchFailure(op, refused->reason);
    return success(std::holds_alternative<Applied>(outcome));
  }

private:
  Rewrite::Apply m_apply;
};

struct Patterns final : CanonicalPatterns {
  using CanonicalPatterns::CanonicalPatterns;

  void populate(RewritePatternSet &patterns) const override {
    std::vector<Rewrite> rewrites = canonicalRewrites();
    // Constants are in no graph, so this one is no step of our own pass.
    rewrites.push_back(usePlainConstant());
    for (const Rewrite &rewrite : rewrites)
      for (const Rewrite::Rule &rule : rewrite.rules)
        if (StringRef(rule.root).split('.').first ==
            getDialect()->getNamespace())
          patterns.add<RulePattern>(rule, patterns.getContext());
  }
};

} // namespace

PassSpec canonicalizeTfl() {
  return {"tfl-canonicalize",
          "Fold constants, remove ops that do nothing, and simplify the rest",
          {},
          [](const PassOptions &) {
            std::vector<Rewrite> rewrites = canonicalRewrites();
            rewrites.insert(rewrites.begin(), foldConstants());
            return std::vector<Phase>{{std::move(rewrites)}};
          }};
}

void registerCanonicalization(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, tfl::TflDialect *dialect) {
    dialect->addInterfaces<Patterns>();
  });
  registry.addExtension(
      +[](MLIRContext *, quantfork::QuantforkDialect *dialect) {
        dialect->addInterfaces<Patterns>();
      });
}

} // namespace irscope
