#include "passes/explain/WhyNot.h"

#include "model/capture/Families.h"
#include "model/dialect/common/Names.h"
#include "passes/explain/Trial.h"
#include "passes/fusion/Edits.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace irscope::explanation {
namespace {

/// Whether an op that this rewrite leaves is worth a finding. A Reshape costs
/// next to nothing.
bool isFusion(StringRef rewrite) {
  return (rewrite.starts_with("fuse-") && !rewrite.contains("reshape")) ||
         rewrite == "find-dilated-conv" || rewrite == "move-before-reshape";
}

const Trial::Refusal &nearestOf(ArrayRef<Trial::Refusal> refusals) {
  // The one that looks past a Reshape has seen more than those that stop there.
  return *std::ranges::max_element(
      refusals, {}, [](const Trial::Refusal &each) {
        return isFusion(each.rewrite) + (each.rewrite == "move-before-reshape");
      });
}

std::string listed(ArrayRef<Operation *> ops) {
  constexpr size_t kMostNamed = 3;
  if (ops.size() > kMostNamed)
    return counted(ops.size(), "more op");
  std::string text;
  for (auto [index, op] : llvm::enumerate(ops))
    text += (index == 0                ? ""
             : index + 1 == ops.size() ? " and "
                                       : ", ") +
            mentionWithKind(op);
  return text;
}

bool reads(Operation *op, Operation *producer) {
  return producer && llvm::any_of(op->getOperands(), [&](Value operand) {
           return operand.getDefiningOp() == producer;
         });
}

Finding findingOf(Operation *op, const Trial::Refusal &refusal) {
  const Refused &refused = refusal.refused;
  // An activation of another kind needs an op of its own.
  bool fuses = isFusion(refusal.rewrite) &&
               !(refusal.rewrite == "fuse-relu" && refused.culprit == op &&
                 refused.needsRetraining);
  Finding finding{
      .kind = Kind::NotFused,
      .harm = fuses ? Harm::Cost : Harm::Harmless,
      .op = op,
      .message = mentionWithKind(op) +
                 (fuses ? " was not fused: " : " stays: ") + refused.reason +
                 ".",
      .fix = refused.fix,
      .remedy = refused.needsRetraining ? Remedy::NeedsRetraining
                : refused.fix.empty()   ? Remedy::Unknown
                                        : Remedy::KeepsFunction,
      .cause = refused.culprit == op ? nullptr : refused.culprit,
      .causeRole = "in the way",
      .related = refused.stranded,
      .rewrite = refusal.rewrite,
      // Reasons name their ops; the verb of the fix tells them apart without.
      .likeness = refusal.rewrite +
                  refused.fix.substr(0, refused.fix.find(' ')) +
                  (reads(op, refused.culprit) ? titleOf(refused.culprit) : "") +
                  (refused.needsRetraining ? "!" : "")};
  if (isUnlowered(op)) {
    finding.kind = Kind::NotLowered;
    finding.harm = Harm::Fault;
    finding.message = mention(op) + " is still TensorFlow's " + titleOf(op) +
                      ", which TFLite cannot run: " + refused.reason + ".";
    finding.likeness = titleOf(op);
  }
  return finding;
}

/// The op before it that is in the way only because it was not fused itself.
/// An activation would be in the way even then.
Operation *earlierLink(const Finding &finding) {
  Operation *cause = finding.cause;
  return finding.harm == Harm::Cost && reads(finding.op, cause) &&
                 familyOf(cause) != wire::Family::Activation
             ? cause
             : nullptr;
}

/// What is said at an op that stays for the sake of `root`.
Finding following(Finding own, const Finding &root) {
  own.message += " The first cause is that " + root.message;
  own.fix = root.fix;
  if (own.remedy != Remedy::NeedsRetraining)
    own.remedy = root.remedy;
  // An op that strands others is itself what is in the way.
  own.cause = root.cause && root.related.empty() ? root.cause : root.op;
  own.related = {root.op};
  return own;
}

void explainRefusals(ModuleOp module, const Trial &trial, Findings &found,
                     Findings &whyNot) {
  struct Root {
    Finding finding;
    std::vector<Operation *> followers;
  };
  llvm::MapVector<Operation *, Root> roots;
  DenseMap<Operation *, Operation *> rootOf;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto refusals = trial.refusals.find(op);
    if (refusals == trial.refusals.end())
      return;
    Finding own = findingOf(op, nearestOf(refusals->second));
    if (Operation *first = rootOf.lookup(earlierLink(own))) {
      rootOf[op] = first;
      roots[first].followers.push_back(op);
      whyNot.push_back(following(std::move(own), roots[first].finding));
      return;
    }
    whyNot.push_back(own);
    if (own.harm == Harm::Harmless)
      return;
    rootOf[op] = op;
    for (Operation *stranded : own.related)
      if (!trial.refusals.contains(stranded))
        whyNot.push_back(
            following({.kind = own.kind,
                       .harm = own.harm,
                       .op = stranded,
                       .message = mentionWithKind(stranded) +
                                  " is there only for " + mention(op) + ".",
                       .causeRole = own.causeRole,
                       .rewrite = own.rewrite},
                      own));
    roots[op].finding = std::move(own);
  });

  for (auto &[op, root] : roots) {
    Finding &finding = root.finding;
    if (!root.followers.empty())
      finding.message +=
          " That also leaves " + listed(root.followers) + " unfused.";
    llvm::append_range(finding.related, root.followers);
    finding.weight = double(finding.related.size());
    found.push_back(std::move(finding));
  }
}

Kind kindOf(const Trial::Chain &chain) {
  if (llvm::any_of(chain.applications, [](const Trial::Application &each) {
        return each.op && isUnlowered(each.op);
      }))
    return Kind::NotLowered;
  if (llvm::any_of(chain.cure.rewrites, isFusion))
    return Kind::NotFused;
  return llvm::any_of(chain.cure.rewrites,
                      [](StringRef name) { return name.contains("transpose"); })
             ? Kind::RedundantTranspose
             : Kind::NeedlessOp;
}

void explainChain(const Trial::Chain &chain, Findings &found,
                  Findings &whyNot) {
  Kind kind = kindOf(chain);
  auto cure = std::make_shared<const Cure>(chain.cure);
  Harm harm = kind == Kind::NotLowered ? Harm::Fault
              : chain.opsSaved > 0     ? Harm::Cost
                                       : Harm::Harmless;
  std::optional<Finding> first;
  DenseSet<Operation *> seen;
  for (const auto &[op, rewrite, caption] : chain.applications) {
    if (!op || !seen.insert(op).second)
      continue;
    Finding own{.kind = kind,
                .harm = harm,
                .op = op,
                .message = mentionWithKind(op) +
                           (isUnlowered(op)     ? " is still a TensorFlow op"
                            : isFusion(rewrite) ? " was not fused"
                                                : " can be simplified") +
                           ", and " + rewrite + " would apply: “" + caption +
                           "”",
                .remedy = Remedy::KeepsFunction,
                .rewrite = rewrite,
                .cure = cure,
                .weight = double(chain.opsSaved),
                .likeness = rewrite};
    if (first) {
      own.message += " First, " + first->rewrite + " must apply at " +
                     mention(first->op) + ".";
      own.cause = first->op;
      own.causeRole = "comes first";
      first->related.push_back(op);
    } else {
      first = own;
    }
    whyNot.push_back(std::move(own));
  }
  if (!first || harm == Harm::Harmless)
    return;
  if (chain.applications.size() > 1 && chain.opsSaved > 0)
    first->message += " With the rewrites that follow, that saves " +
                      counted(chain.opsSaved, "op") + ".";
  found.push_back(std::move(*first));
}

} // namespace

void findLeftovers(const State &state, Findings &found, Findings &whyNot) {
  Trial trial = Trial::of(state);
  // To simplify an op that should not be there at all is beside the point.
  DenseSet<Operation *> stranded;
  for (const auto &[op, refusals] : trial.refusals)
    stranded.insert_range(nearestOf(refusals).refused.stranded);
  for (const Trial::Chain &chain : trial.chains)
    if (!stranded.contains(chain.applications.front().op))
      explainChain(chain, found, whyNot);
  explainRefusals(state.module(), trial, found, whyNot);

  DenseSet<Operation *> answered;
  // An op may be changed by one rewrite, and then be refused by another. What
  // stops it matters more than a change that saves nothing.
  Findings answers;
  for (bool harmless : {false, true})
    for (Finding &answer : whyNot)
      if ((answer.harm == Harm::Harmless) == harmless &&
          answered.insert(answer.op).second)
        answers.push_back(std::move(answer));
  whyNot = std::move(answers);

  state.module().walk([&](Operation *op) {
    if (isUnlowered(op) && !answered.contains(op))
      found.push_back(
          {.kind = Kind::NotLowered,
           .harm = Harm::Fault,
           .op = op,
           .message = mention(op) + " is still TensorFlow's " + titleOf(op) +
                      ", for which TFLite has no op.",
           .fix = "Write it with other ops, or keep it as a Flex op with the "
                  "pass tfl-tf-to-flex.",
           .remedy = Remedy::KeepsFunction,
           .likeness = titleOf(op)});
  });
}

} // namespace irscope::explanation
