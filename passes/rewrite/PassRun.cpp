#include "passes/rewrite/PassRun.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/rewrite/Site.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace irscope {
namespace {

/// Rewrites that undo each other would otherwise run until memory ends.
constexpr size_t kMostRewritesPerOp = 100;

} // namespace

Rewrite removeUnused() {
  return Rewrite{"remove-unused", "Removes ops whose results nothing reads"}
      .onAnyOp([](Operation *op, RewriterBase &rewriter) -> Outcome {
        if (!isOpTriviallyDead(op) || isConstantOp(op))
          return NoMatch{};
        std::string name = mention(op);
        rewriter.eraseOp(op);
        return applied(nullptr, "Removed " + name + ".",
                       "Nothing reads its result.");
      });
}

PassRun::PassRun(ModuleOp module, Lineages &lineages, RunSettings settings)
    : m_module(module), m_lineages(lineages), m_settings(std::move(settings)),
      m_ids(m_settings.step), m_editor(module.getContext(), lineages, m_ids),
      m_survey(m_settings.survey ? std::exchange(*m_settings.survey, {})
                                 : std::nullopt),
      m_initialOps(m_survey ? m_survey->ops : countOps(module)) {
  m_editor.onErase = [this](Operation *op) {
    m_refusals.erase(op);
    if (auto found = m_scheduled.find(op); found != m_scheduled.end()) {
      m_worklist[found->second] = nullptr;
      m_scheduled.erase(found);
    }
  };
}

uint64_t PassRun::idOf(Operation *op) const {
  auto found = m_lineages.find(op);
  return found == m_lineages.end() ? 0 : found->second.id;
}

std::string PassRun::siteText(StringRef rewrite, uint64_t op,
                              unsigned turn) const {
  if (!m_settings.names)
    return {};
  auto name = m_settings.names->find(op);
  return RewriteSite{rewrite.str(), turn,
                     name == m_settings.names->end() ? RewriteSite::nameOfId(op)
                                                     : name->second}
      .text();
}

Outcome PassRun::skip(StringRef rewrite, Operation *at,
                      const std::string &site) {
  if (wire::StepT *step = m_settings.record;
      step && llvm::none_of(step->skipped, [&](const auto &skipped) {
        return skipped->site == site;
      }))
    step->skipped.push_back(std::make_unique<wire::SkippedT>(
        wire::SkippedT{.site = site,
                       .name = rewrite.str(),
                       .op = idOf(at),
                       .label = labelOf(at),
                       .after = uint32_t(m_applied.size())}));
  return refuse(at, "it is skipped at this op");
}

bool PassRun::step(StringRef rewrite, Operation *at,
                   function_ref<Outcome(RewriterBase &)> change) {
  if (finished() || m_settings.disabled.contains(rewrite))
    return false;
  if (auto earlier = m_refusals.find(at); earlier != m_refusals.end())
    std::erase_if(earlier->second, [&](const wire::RefusalT &refusal) {
      return refusal.rewrite == rewrite;
    });
  uint64_t atId = idOf(at);
  // Nearly every try is no match, and needs no key.
  auto turns = [&]() -> unsigned & {
    return m_turns[siteKey(rewrite, atId, 0)];
  };

  if (at->getBlock())
    m_editor.setInsertionPoint(at);
  auto skipped = m_settings.skips.empty()
                     ? m_settings.skips.end()
                     : m_settings.skips.find(siteKey(rewrite, atId, turns()));
  Outcome outcome = skipped == m_settings.skips.end()
                        ? change(m_editor)
                        : skip(rewrite, at, skipped->second);
  if (auto *refused = std::get_if<Refused>(&outcome))
    m_refusals[at].push_back({.rewrite = rewrite.str(),
                              .op = atId,
                              .culprit = idOf(refused->culprit),
                              .reason = std::move(refused->reason),
                              .needsRetraining = refused->needsRetraining});
  auto *done = std::get_if<Applied>(&outcome);
  unsigned turn = done || m_isPlainCode ? turns()++ : 0;
  if (!done)
    return false;

  m_ids =
      IdSource(Hash().add(m_settings.step).add(siteKey(rewrite, atId, turn)));
  Operation *subject = done->subject;
  std::vector<Operation *> changed = m_editor.finish(subject);
  for (Operation *touched : llvm::reverse(changed))
    schedule(touched);
  // A calibration range is shown on the op before it.
  if (subject && !isCounted(subject) && subject->getNumOperands() == 1)
    subject = subject->getOperand(0).getDefiningOp();
  m_applied.push_back({.name = rewrite.str(),
                       .caption = std::move(done->caption),
                       .detail = std::move(done->detail),
                       .subject = idOf(subject),
                       .label = subject ? labelOf(subject) : "",
                       .ops = m_initialOps + m_editor.growth(),
                       .site = siteText(rewrite, atId, turn)});
  if (m_journal) {
    if (subject)
      changed.push_back(subject);
    m_journal->note(m_applied.size(), changed, m_editor.removed(),
                    idOf(subject), m_editor.rewired());
  }
  if (m_settings.afterRewrite)
    m_settings.afterRewrite(m_applied.size());
  return true;
}

Recorder::Numbers PassRun::job(Compute compute) {
  if (m_settings.job)
    return m_settings.job(compute);
  return compute([](size_t, size_t) {});
}

void PassRun::schedule(Operation *op) {
  if (!isConstantOp(op) &&
      m_scheduled.try_emplace(op, m_worklist.size()).second)
    m_worklist.push_back(op);
}

LogicalResult PassRun::applyRules(const std::vector<Rewrite> &rewrites) {
  static const Rewrite unused = removeUnused();
  using Candidate = std::pair<const Rewrite *, const Rewrite::Rule *>;
  DenseMap<OperationName, std::vector<Candidate>> candidatesByKind;
  auto candidatesFor = [&](OperationName kind) -> ArrayRef<Candidate> {
    auto [entry, isNew] = candidatesByKind.try_emplace(kind);
    if (isNew)
      for (const Rewrite &rewrite :
           llvm::concat<const Rewrite>(ArrayRef(unused), rewrites))
        for (const Rewrite::Rule &rule : rewrite.rules)
          if (rule.root.empty() || rule.root == kind.getStringRef())
            entry->second.emplace_back(&rewrite, &rule);
    return entry->second;
  };
  // One step for all of a rewrite's rules, so that none clears another's
  // refusal.
  auto tryRewrite = [&](ArrayRef<Candidate> rules, Operation *op) {
    return step(rules.front().first->name, op, [&](RewriterBase &rewriter) {
      Outcome kept;
      for (auto [rewrite, rule] : rules) {
        Outcome outcome = rule->apply(op, rewriter);
        if (std::holds_alternative<Applied>(outcome))
          return outcome;
        if (std::holds_alternative<NoMatch>(kept))
          kept = std::move(outcome);
      }
      return kept;
    });
  };

  size_t limit = m_applied.size() + kMostRewritesPerOp * (m_initialOps + 10);
  for (size_t before = SIZE_MAX; before != m_applied.size() && !finished();) {
    before = m_applied.size();
    m_worklist.clear();
    m_scheduled.clear();
    m_module.getBodyRegion().walk<WalkOrder::PreOrder, ReverseIterator>(
        [&](Operation *op) {
          // In most passes, remove-unused is all that most ops could match.
          if (op->use_empty() || candidatesFor(op->getName()).size() > 1)
            schedule(op);
        });
    while (!m_worklist.empty() && !finished()) {
      Operation *op = m_worklist.back();
      m_worklist.pop_back();
      if (!op)
        continue;
      m_scheduled.erase(op);
      for (ArrayRef<Candidate> rest = candidatesFor(op->getName());
           !rest.empty();) {
        ArrayRef<Candidate> rules = rest.take_while(
            [&](Candidate each) { return each.first == rest.front().first; });
        rest = tryRewrite(rules, op) ? ArrayRef<Candidate>()
                                     : rest.drop_front(rules.size());
      }
      if (m_applied.size() > limit)
        return emitError(m_module.getLoc())
               << m_applied.back().name << " keeps applying without end";
    }
  }
  return success();
}

/// They are in no graph, so their removal is no step.
void PassRun::dropUnusedConstants() {
  m_module.walk([&](Operation *op) {
    if (op->use_empty() && isConstantOp(op) && isOpTriviallyDead(op)) {
      m_lineages.erase(op);
      op->erase();
      m_droppedConstants = true;
    }
  });
}

LogicalResult PassRun::run(const std::vector<Phase> &phases) {
  if (!m_survey)
    dropUnusedConstants();
  if (m_settings.record)
    m_journal.emplace(m_module, m_lineages, *m_settings.record,
                      m_survey ? std::move(m_survey->prints)
                               : Journal::Prints());
  for (const Phase &phase : phases) {
    m_isPlainCode = bool(phase.run);
    if (!finished() && failed(phase.run ? phase.run(m_module, *this)
                                        : applyRules(phase.rewrites)))
      return failure();
  }
  if (m_settings.survey && m_journal && !changed())
    *m_settings.survey = {m_initialOps, std::move(*m_journal).takePrints()};
  return success();
}

std::vector<StandingRefusal> PassRun::refusals() const {
  std::vector<StandingRefusal> standing;
  if (!m_refusals.empty())
    m_module->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto found = m_refusals.find(op); found != m_refusals.end())
        for (const wire::RefusalT &refusal : found->second)
          standing.push_back({op, refusal});
    });
  return standing;
}

} // namespace irscope
