#include "passes/explain/Explainer.h"

#include "model/capture/Counting.h"
#include "model/dialect/common/Names.h"
#include "passes/explain/Offers.h"
#include "passes/explain/WeightFigures.h"
#include "passes/explain/WhyNot.h"

#include <numeric>
#include <unordered_set>

using namespace mlir;

namespace irscope {
namespace {

using namespace explanation;

/// In the order of Kind.
constexpr const char *kKindNames[] = {
    "rejected",      "not-lowered",         "not-finite",
    "bias-overflow", "bias-scale",          "few-levels",
    "requantize",    "wide-range",          "flex-op",
    "custom-op",     "unrolled-loop",       "float-island",
    "not-fused",     "redundant-transpose", "requantize",
    "needless-op",   "dead-channel",        "pending"};
static_assert(std::size(kKindNames) == size_t(Kind::Pending) + 1);

bool hasOp(const State &state, function_ref<bool(Operation *)> test) {
  return state.module()
      .walk([&](Operation *op) { return WalkResult(failure(test(op))); })
      .wasInterrupted();
}

bool isLite(Operation *op) {
  return op->getName().getDialectNamespace() == "tfl";
}

void examine(const State &state, Findings &found, Findings &whyNot) {
  findLeftovers(state, found, whyNot);
  DenseSet<Operation *> cured;
  for (const Finding &answer : whyNot)
    if (answer.cure && answer.harm == Harm::Cost)
      cured.insert(answer.op);
  WeightFigures weights;
  state.module().walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    findUnrunnable(function, found);
    findInWeights(function, weights, found);
    findRequantizes(function, weights, found);
    findWideRanges(function, weights, found);
    findFloatIslands(function, found);
    findUnrolledLoops(function, found);
    findTransposes(function, found);
    return WalkResult::skip();
  });
  // An op that a rewrite would remove needs no second finding.
  std::erase_if(found, [&](const Finding &finding) {
    return !finding.cure && cured.contains(finding.op) &&
           (finding.kind == Kind::RedundantTranspose ||
            finding.kind == Kind::Requantize);
  });
}

/// In the middle of a pipeline, a leftover may only be waiting for its turn.
void markPending(const State &state, const State &last, Findings &findings) {
  std::unordered_set<uint64_t> staying;
  for (const auto &[op, lineage] : last.lineages())
    staying.insert(lineage.id);
  for (Finding &finding : findings) {
    auto goes = [&](Operation *op) {
      return !staying.contains(state.lineages().lookup(op).id);
    };
    bool isLeftover = !finding.rewrite.empty() ||
                      finding.kind == Kind::Requantize ||
                      finding.kind == Kind::Rejected;
    if (!(isLeftover && goes(finding.op)) &&
        !(finding.endsWith && goes(finding.endsWith)) &&
        !(finding.cure && llvm::any_of(finding.related, goes)))
      continue;
    finding = {.kind = Kind::Pending,
               .harm = Harm::Harmless,
               .op = finding.op,
               .message = finding.message + " A later step takes care of it.",
               .rewrite = finding.rewrite};
  }
}

/// Puts findings in terms of the ops of the state on show.
class Reporter {
public:
  Reporter(const State &examined, const State &shown,
           const wire::SourceT &source, bool needsPreset)
      : m_examined(examined), m_source(source), m_needsPreset(needsPreset) {
    for (const auto &[op, lineage] : shown.lineages())
      if (isCounted(op))
        m_shown.insert(lineage.id);
  }

  std::unique_ptr<wire::FindingT> toWire(const Finding &finding) const {
    auto made = std::make_unique<wire::FindingT>();
    made->kind = kKindNames[int(finding.kind)];
    made->harm = finding.harm;
    made->op = idOf(finding.op);
    made->message = finding.message;
    made->fix = finding.fix;
    made->remedy = finding.remedy;
    made->cause = idOf(finding.cause);
    made->causeRole = finding.causeRole;
    made->rewrite = finding.rewrite;
    if (made->cause == made->op)
      made->cause = 0;
    if (made->message.starts_with("the "))
      made->message[0] = 'T';
    for (Operation *op : finding.related)
      if (uint64_t id = idOf(op); id && id != made->op)
        made->related.push_back(id);
    if (finding.cure)
      offer(*finding.cure, m_source, m_needsPreset ? "float," : "", *made);
    return made;
  }

  void group(const Findings &found, wire::ExplanationT &into) const {
    std::vector<size_t> order(found.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t index) {
      const Finding &each = found[index];
      return std::tuple(each.harm, each.kind, -each.weight, index);
    });
    std::map<std::tuple<Harm, Kind, std::string>, size_t> places;
    for (size_t index : order) {
      const Finding &each = found[index];
      auto [place, isNew] = places.try_emplace(
          {each.harm, each.kind, each.likeness}, into.groups.size());
      if (isNew)
        into.groups.push_back(std::make_unique<wire::FindingGroupT>());
      into.groups[place->second]->findings.push_back(toWire(each));
    }
  }

private:
  /// Its own, or else that of an op which it was made from.
  uint64_t idOf(Operation *op) const {
    auto found = m_examined.lineages().find(op);
    if (found == m_examined.lineages().end())
      return 0;
    for (uint64_t id : llvm::concat<const uint64_t>(ArrayRef(found->second.id),
                                                    found->second.sources))
      if (m_shown.contains(id))
        return id;
    return 0;
  }

  const State &m_examined;
  const wire::SourceT &m_source;
  /// Whether the examined state comes from a conversion that the source lacks.
  bool m_needsPreset;
  std::unordered_set<uint64_t> m_shown;
};

/// What the reader found, and no op shows any more.
void addRejections(const wire::ExplainT &request, const State &state,
                   Findings &found) {
  for (const auto &warning : request.warnings) {
    StringRef said = warning->message;
    if (!said.contains("TFLite rejects") && !said.starts_with("a malformed"))
      continue;
    // The op that it names, or that reads the tensor it names; else the first.
    Operation *at = nullptr;
    state.module().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isCounted(op))
        return WalkResult::advance();
      bool isNamed = state.lineages().lookup(op).id == warning->op ||
                     llvm::any_of(op->getOperands(), [&](Value operand) {
                       return said.contains("'" + tensorName(operand) + "'");
                     });
      if (isNamed || !at)
        at = op;
      return isNamed ? WalkResult::interrupt() : WalkResult::advance();
    });
    found.push_back(
        {.kind = Kind::Rejected,
         .harm = Harm::Fault,
         .op = at,
         .message = said.take_front().upper() + said.drop_front().str() + ".",
         .likeness = said.str()});
  }
}

/// The state in which a graph that still has TensorFlow's ops is converted, and
/// a note on that; null if this is as far as it goes. `own` must outlive it.
llvm::Expected<StatePtr> lookAhead(Timeline &timeline, const StatePtr &last,
                                   Timeline &own, std::string &note) {
  const wire::SourceT &source = timeline.source();
  if (hasOp(*last, isLite)) {
    note = "These are the findings of the converted model, after step " +
           std::to_string(timeline.lastPass()) + ".";
    return last;
  }
  if (!source.pipeline.empty() || timeline.lastPass() > 0)
    return nullptr;
  wire::LoadT request;
  request.source = std::make_unique<wire::SourceT>(source);
  request.source->pipeline = "float";
  llvm::Expected<wire::TimelineT> loaded =
      own.load(request, [](const wire::ProgressT &) {});
  if (!loaded)
    return loaded.takeError();
  if (own.lastPass() + 1 < loaded->steps.size()) {
    note = "Findings are about a converted model, and the float preset fails "
           "on this graph, at " +
           loaded->steps[own.lastPass() + 1]->pass + ".";
    return nullptr;
  }
  note = "These are the findings of the model that the float preset makes of "
         "this graph.";
  return own.state({own.lastPass(), 0});
}

} // namespace

llvm::Expected<wire::ExplanationT> explain(Timeline &timeline,
                                           const wire::ExplainT &request) {
  Timeline conversion;
  llvm::Expected<StatePtr> shown = timeline.state(request.step);
  if (!shown)
    return shown.takeError();
  llvm::Expected<StatePtr> last = timeline.state({timeline.lastPass(), 0});
  if (!last)
    return last.takeError();

  wire::ExplanationT explanation;
  StatePtr state = *shown;
  bool isConverted = hasOp(*state, isLite);
  if (hasOp(*state, isUnlowered) && (state != *last || !isConverted)) {
    llvm::Expected<StatePtr> later =
        lookAhead(timeline, *last, conversion, explanation.note);
    if (!later)
      return later.takeError();
    if (*later) {
      state = *later;
      isConverted = true;
    }
  }
  explanation.isExamined = isConverted;
  Findings found, whyNot;
  if (isConverted)
    examine(*state, found, whyNot);
  else if (explanation.note.empty())
    explanation.note =
        "Findings are about TFLite's ops, and this state has none.";
  addRejections(request, *state, found);
  if (state == *shown && state != *last && !timeline.source().pipeline.empty())
    for (Findings *findings : {&found, &whyNot})
      markPending(*state, **last, *findings);

  Reporter reporter(*state, **shown, timeline.source(),
                    state != *shown && state != *last);
  reporter.group(found, explanation);
  for (const Finding &answer : whyNot)
    explanation.whyNot.push_back(reporter.toWire(answer));
  return explanation;
}

} // namespace irscope
