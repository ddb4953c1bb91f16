#include "passes/timeline/patterns/PatternRecorder.h"

#include "model/capture/Counting.h"
#include "passes/rewrite/Journal.h"
#include "passes/timeline/patterns/Captions.h"
#include "passes/timeline/patterns/Halfway.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope {
namespace {

std::string placeOf(const wire::RewriteT &rewrite) {
  return rewrite.name + "#" + llvm::utohexstr(rewrite.subject);
}

} // namespace

PatternRecorder::PatternRecorder(Draft &draft, unsigned step,
                                 wire::StepT &record, Copies *wanted)
    : Follower(draft, step), m_record(record), m_wanted(wanted),
      m_initialOps(countOps(*draft.module)) {}

size_t PatternRecorder::notePattern(const Pattern &pattern,
                                    const Attempt &attempt,
                                    const Changes &changes) {
  wire::RewriteT rewrite{.name = shortNameOf(pattern, attempt.kind),
                         .caption = captionOf(changes),
                         .detail = longNameOf(pattern),
                         .label = attempt.kind.getStringRef().str()};
  if (attempt.op) {
    rewrite.caption = rewrite.caption.empty()
                          ? "Changed " + rewrite.label + " in place."
                          : "At " + rewrite.label + ": " + rewrite.caption;
    if (Mention kept = mentionOf(attempt.op); kept.isDrawn) {
      rewrite.subject = kept.lineage.id;
      addEvent(rewrite.subject, kept.kind, kept.kind, wire::Fate::Changed);
    }
  }
  add(std::move(rewrite), changes, attempt.conversion);
  return m_record.rewrites.size() - 1;
}

void PatternRecorder::noteOtherChanges(const Attempt &attempt,
                                       const Changes &changes) {
  addOther("no pattern", changes, attempt.conversion);
}

void PatternRecorder::addOther(const char *name, const Changes &changes,
                               ConversionPatternRewriter *conversion) {
  // Drivers move and merge constants, and tidy up terminators, all the time.
  auto matters = [](const Mention &op) { return op.isDrawn || op.hasRegions; };
  if (llvm::none_of(changes.went, matters) &&
      llvm::none_of(changes.came, matters))
    return;
  // A pass's own code may go about its work in any order.
  Changes sorted = changes;
  for (auto *ops : {&sorted.went, &sorted.came})
    std::ranges::sort(*ops, {}, [&](const Mention &op) {
      return std::tuple(!op.isDrawn, !op.hasRegions, op.kind.getStringRef(),
                        op.lineage.id);
    });
  const Mention &first = llvm::any_of(sorted.went, matters)
                             ? sorted.went.front()
                             : sorted.came.front();
  add({.name = name,
       .caption = captionOf(sorted),
       .detail = "By folding, by the removal of dead ops, or by the pass's own "
                 "code.",
       .subject = first.isDrawn ? first.lineage.id : 0,
       .label = first.kind.getStringRef().str()},
      changes, conversion);
}

void PatternRecorder::addEvent(uint64_t op, OperationName was, OperationName is,
                               wire::Fate fate, uint64_t heir) {
  auto indexOf = [&](OperationName kind) {
    auto [entry, isNew] = m_kinds.try_emplace(kind);
    if (isNew)
      entry->second = kindIndex(m_record, kind.getStringRef());
    return entry->second;
  };
  uint32_t oldKind = indexOf(was);
  m_record.events.emplace_back(op, heir, m_record.rewrites.size() + 1,
                               fate == wire::Fate::Removed ? 0 : UINT32_MAX,
                               oldKind, indexOf(is), fate);
}

void PatternRecorder::add(wire::RewriteT rewrite, const Changes &changes,
                          ConversionPatternRewriter *conversion) {
  uint64_t heir = 0, newest = 0;
  for (const Mention &op : changes.came) {
    if (!op.isDrawn)
      continue;
    bool isNew = op.partner < 0;
    (isNew ? newest : heir) = op.lineage.id;
    addEvent(op.lineage.id, isNew ? op.kind : changes.went[op.partner].kind,
             op.kind, isNew ? wire::Fate::Made : wire::Fate::Changed);
  }
  uint64_t removed = 0;
  for (const Mention &op : changes.went)
    if (op.isDrawn && op.partner < 0)
      addEvent(removed = op.lineage.id, op.kind, op.kind, wire::Fate::Removed,
               op.heir < 0 ? 0 : changes.came[op.heir].lineage.id);
  if (!rewrite.subject)
    rewrite.subject = heir ? heir : newest ? newest : removed;
  rewrite.ops = m_initialOps + growth();
  std::string place = placeOf(rewrite);
  rewrite.site = place + "." + std::to_string(++m_turns[place]);
  if (m_wanted && m_wanted->contains(rewrite.site))
    unseen([&] {
      (*m_wanted)[rewrite.site] = copyHalfway(m_draft, *this, conversion);
    });
  m_record.rewrites.push_back(
      std::make_unique<wire::RewriteT>(std::move(rewrite)));
}

void PatternRecorder::takeBack(size_t rewrites) {
  for (const auto &rewrite : llvm::drop_begin(m_record.rewrites, rewrites))
    --m_turns[placeOf(*rewrite)];
  m_record.rewrites.resize(rewrites);
  while (!m_record.events.empty() &&
         m_record.events.back().rewrite() > rewrites)
    m_record.events.pop_back();
}

void PatternRecorder::finish() {
  if (!m_record.rewrites.empty()) {
    addOther("end of the pass", settle(), nullptr);
    m_record.rewrites.back()->ops = countOps(*m_draft.module);
  }
  Follower::finish();
}

} // namespace irscope
