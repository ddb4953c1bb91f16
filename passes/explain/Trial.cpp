#include "passes/explain/Trial.h"

#include "model/capture/Counting.h"
#include "passes/catalog/Catalog.h"
#include "passes/rewrite/PassRun.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

constexpr StringLiteral kLowering[] = {"tfl-prepare-tf", "tfl-legalize-tf"};
constexpr StringLiteral kFusing[] = {
    "tfl-identify-dilated-conv", "tfl-push-transpose-through-ewise",
    "tfl-optimize-broadcast-like", "tfl-optimize"};
/// Past any real step, so that the ids of the clone's new ops are new.
constexpr unsigned kFirstStep = 1U << 30;

void addOnce(std::vector<std::string> &names, StringRef name) {
  if (!llvm::is_contained(names, name))
    names.push_back(name.str());
}

/// Runs passes on a clone, and listens to each rule.
class Listener {
public:
  explicit Listener(const State &state) : m_clone(state.draft()) {
    for (const auto &[op, lineage] : state.lineages())
      m_originals[lineage.id] = op;
  }

  void run(StringRef name) {
    const PassSpec &pass = *findOurPass(name);
    std::vector<Phase> phases = pass.phases(defaultOptions(pass));
    for (Phase &phase : phases)
      for (Rewrite &rewrite : phase.rewrites)
        for (auto [index, rule] : llvm::enumerate(rewrite.rules))
          listenTo(rule, rewrite.name, index);

    std::optional<PassRun> run;
    auto ops = int(countOps(*m_clone.module));
    RunSettings settings{.step = m_step++};
    settings.afterRewrite = [&](size_t) {
      const wire::RewriteT &done = run->applications().back();
      note(done, name, ops - int(done.ops));
      ops = int(done.ops);
    };
    run.emplace(*m_clone.module, m_clone.lineages, std::move(settings));
    // What it did before a failure still holds.
    (void)run->run(phases);
  }

  Trial finish() {
    Trial trial;
    m_chains.compress();
    trial.chains.resize(m_chains.getNumClasses());
    for (auto [index, done] : llvm::enumerate(m_done)) {
      Trial::Chain &chain = trial.chains[m_chains[index]];
      addOnce(chain.cure.rewrites, done.application.rewrite);
      addOnce(chain.cure.passes, done.pass);
      chain.opsSaved += done.opsSaved;
      chain.applications.push_back(std::move(done.application));
    }
    for (const auto &[clone, lineage] : m_clone.lineages)
      if (Operation *op = m_originals.lookup(lineage.id))
        if (auto found = m_refusals.find(lineage.id); found != m_refusals.end())
          for (auto &[order, refusal] : found->second)
            trial.refusals[op].push_back(std::move(refusal));
    return trial;
  }

private:
  struct Done {
    Trial::Application application;
    StringRef pass;
    int opsSaved;
  };

  uint64_t idOf(Operation *op) const {
    auto found = m_clone.lineages.find(op);
    return found == m_clone.lineages.end() ? 0 : found->second.id;
  }
  Operation *originalOf(Operation *op) const {
    return m_originals.lookup(idOf(op));
  }

  void listenTo(Rewrite::Rule &rule, const std::string &name, size_t index) {
    size_t order =
        m_order.try_emplace({name, index}, m_order.size()).first->second;
    rule.apply = [this, name, order, apply = std::move(rule.apply)](
                     Operation *op, RewriterBase &rewriter) {
      // The op may be gone afterwards.
      SmallVector<uint64_t, 4> site = {idOf(op)};
      for (Value operand :
           op->getOperands().take_front(std::min(op->getNumOperands(), 2U)))
        if (Operation *producer = operand.getDefiningOp())
          site.push_back(idOf(producer));

      Outcome outcome = apply(op, rewriter);
      if (auto *refused = std::get_if<Refused>(&outcome)) {
        Refused kept = *refused;
        kept.culprit = originalOf(kept.culprit);
        for (Operation *&stranded : kept.stranded)
          stranded = originalOf(stranded);
        llvm::erase(kept.stranded, nullptr);
        m_refusals[site.front()][order] = {name, std::move(kept)};
      } else if (std::holds_alternative<Applied>(outcome)) {
        m_refusals.erase(site.front());
        m_site = std::move(site);
      } else if (auto old = m_refusals.find(site.front());
                 old != m_refusals.end()) {
        old->second.erase(order);
      }
      return outcome;
    };
  }

  void note(const wire::RewriteT &done, StringRef pass, int opsSaved) {
    if (m_site.empty())
      return;
    auto index = unsigned(m_done.size());
    m_done.push_back(
        {{m_originals.lookup(m_site.front()), done.name, done.caption},
         pass,
         opsSaved});
    m_chains.grow(index + 1);
    for (uint64_t id : m_site)
      if (auto earlier = m_lastChange.find(id); earlier != m_lastChange.end())
        m_chains.join(earlier->second, index);
    // Without a subject, the op's readers now read its input.
    uint64_t changed = done.subject        ? done.subject
                       : m_site.size() > 1 ? m_site[1]
                                           : 0;
    for (uint64_t id : {changed, m_site.front()})
      if (id)
        m_lastChange[id] = index;
    m_site.clear();
  }

  Draft m_clone;
  unsigned m_step = kFirstStep;
  std::unordered_map<uint64_t, unsigned> m_lastChange;
  DenseMap<uint64_t, Operation *> m_originals;
  std::map<std::pair<std::string, size_t>, size_t> m_order;
  std::unordered_map<uint64_t, std::map<size_t, Trial::Refusal>> m_refusals;
  /// The op of the application in progress, and then those that it reads.
  SmallVector<uint64_t, 4> m_site;
  std::vector<Done> m_done;
  llvm::IntEqClasses m_chains;
};

} // namespace

Trial Trial::of(const State &state) {
  ScopedDiagnosticHandler quiet(state.module().getContext(),
                                [](Diagnostic &) { return success(); });
  Listener listener(state);
  if (state.module()
          .walk([](Operation *op) {
            return WalkResult(failure(isUnlowered(op)));
          })
          .wasInterrupted())
    for (StringRef pass : kLowering)
      listener.run(pass);
  for (StringRef pass : kFusing)
    listener.run(pass);
  return listener.finish();
}

} // namespace irscope::explanation
