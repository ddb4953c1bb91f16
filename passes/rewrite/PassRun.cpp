#include "passes/rewrite/PassRun.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "passes/rewrite/Site.h"
#include "passes/rewrite/Symbols.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace irscope {
namespace {

/// Rewrites that undo each other would otherwise run until memory ends.
constexpr size_t kMostRewritesPerOp = 100;
/// Rules that have not settled by now are creeping along a chain, such as one
/// of calls, by a link in each sweep.
constexpr unsigned kMostPlainSweeps = 32;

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
  if (m_survey)
    m_roster = std::move(m_survey->roster);
  m_editor.onErase = [this](Operation *op) {
    m_refusals.erase(op);
    m_worklist.remove(op);
    m_roster.reset();
    if (m_at == decltype(m_at)(op))
      m_at = idOf(op);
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
  if (finished() ||
      (!m_settings.disabled.empty() && m_settings.disabled.contains(rewrite)))
    return false;
  if (auto earlier = m_refusals.find(at); earlier != m_refusals.end())
    std::erase_if(earlier->second, [&](const wire::RefusalT &refusal) {
      return refusal.rewrite == rewrite;
    });
  // Nearly every try is no match, and needs neither an id nor a key.
  m_at = at;
  uint64_t atId = m_isPlainCode || !m_settings.skips.empty() ? idOf(at) : 0;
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
  if (!m_isPlainCode && std::holds_alternative<NoMatch>(outcome))
    return false;
  if (!m_isPlainCode)
    atId = std::holds_alternative<uint64_t>(m_at) ? std::get<uint64_t>(m_at)
                                                  : idOf(at);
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
  m_roster.reset();
  if (!m_isPlainCode) {
    if (m_sweeps > kMostPlainSweeps)
      for (Operation *touched : changed)
        scheduleDependents(touched);
    for (Operation *touched : llvm::reverse(changed))
      schedule(touched);
  }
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
    if (subject && subject->getNumResults() <= Journal::kManyValues)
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

const Roster &PassRun::roster() {
  if (!m_roster) {
    std::vector<Roster::Entry> &entries = m_roster.emplace().entries;
    m_module.getBodyRegion().walk<WalkOrder::PreOrder, ReverseIterator>(
        [&](Operation *op) {
          if (!isConstantOp(op))
            entries.push_back({op, op->getName(), op->use_empty()});
        });
  }
  return *m_roster;
}

void PassRun::schedule(Operation *op) {
  if (!isConstantOp(op))
    m_worklist.push(op);
}

/// Its readers; of a function, its callers and what reads its arguments.
void PassRun::scheduleDependents(Operation *op) {
  for (Operation *reader : op->getUsers())
    schedule(reader);
  if (!isa<FunctionOpInterface>(op))
    return;
  if (auto uses = Editor::symbols(m_editor).usesOf(op))
    for (const SymbolTable::SymbolUse &use : *uses)
      schedule(use.getUser());
  for (Value argument : op->getRegion(0).getArguments())
    for (Operation *reader : argument.getUsers())
      schedule(reader);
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
  m_sweeps = 0;
  for (size_t before = SIZE_MAX; before != m_applied.size() && !finished();) {
    before = m_applied.size();
    ++m_sweeps;
    std::vector<Operation *> ops;
    // In most passes, remove-unused is all that most ops could match.
    for (auto [op, kind, isUnused] : roster().entries)
      if (isUnused || candidatesFor(kind).size() > 1)
        ops.push_back(op);
    m_worklist = Worklist(std::move(ops));
    while (Operation *op = finished() ? nullptr : m_worklist.pop()) {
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
    // Plain code may also tidy up between its steps.
    if (m_isPlainCode && changed())
      m_roster.reset();
    Editor::symbols(m_editor).forget();
  }
  if (m_settings.survey && m_journal && !changed())
    *m_settings.survey = {m_initialOps, std::move(*m_journal).takePrints(),
                          std::move(m_roster)};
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
