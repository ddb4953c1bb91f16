#include "ui/timeline/Rows.h"

#include <algorithm>
#include <unordered_map>

namespace irscope {
namespace {

bool isQuiet(const wire::StepT &step, unsigned pass,
             const wire::SourceT &source) {
  bool isUnread = step.isRecorded && step.status == wire::Status::Pending;
  return !step.isFile && (step.status == wire::Status::Done || isUnread) &&
         step.enabled && !step.changed && !unfolds(step) &&
         std::ranges::all_of(step.switches,
                             [](const auto &each) { return each->enabled; }) &&
         std::ranges::none_of(source.options, [pass](const auto &option) {
           return option->step == pass;
         });
}

void addPass(std::vector<Row> &rows, const wire::StepT &step, unsigned pass,
             const Expansion &expansion) {
  auto chosen = expansion.passes.find(pass);
  bool expanded =
      unfolds(step) && step.tracing != wire::Tracing::Off &&
      (chosen == expansion.passes.end() ? pass == expansion.currentPass
                                        : chosen->second);
  rows.push_back({.pass = pass,
                  .kind = step.isFile ? Row::File : Row::Pass,
                  .expanded = expanded});
  uint32_t skips = 0;
  for (uint32_t i = 0; expanded && i <= step.rewrites.size(); ++i) {
    if (i)
      rows.push_back({pass, Row::Rewrite, i});
    while (skips < step.skipped.size() && step.skipped[skips]->after == i)
      rows.push_back({pass, Row::Skipped, i, ++skips});
  }
  for (uint32_t i = 0; expanded && i < step.merges.size(); ++i)
    rows.push_back({pass, Row::Merge, i});
  if (expanded && step.tracing == wire::Tracing::On && step.rewrites.empty())
    rows.push_back({pass, Row::NoPatterns});
}

bool isFoldOpen(const Expansion &expansion, unsigned first, unsigned end) {
  auto chosen = expansion.folds.lower_bound(first);
  if (chosen != expansion.folds.end() && chosen->first < end)
    return chosen->second;
  return first <= expansion.currentPass && expansion.currentPass < end;
}

} // namespace

bool unfolds(const wire::StepT &step) {
  return !step.rewrites.empty() || !step.skipped.empty() ||
         !step.merges.empty() ||
         (step.changed && step.tracing != wire::Tracing::Impossible);
}

void Expansion::toggle(const Row &row) {
  if (row.kind != Row::Fold)
    passes[row.pass] = !row.expanded;
  else
    for (unsigned pass = row.pass; pass < row.pass + row.count; ++pass)
      folds[pass] = !row.expanded;
}

void Expansion::follow(wire::StepId step) {
  auto isClosed = [](const auto &choice) { return !choice.second; };
  if (step.pass() != currentPass || step.rewrite()) {
    std::erase_if(passes, isClosed);
    std::erase_if(folds, isClosed);
  }
  currentPass = step.pass();
}

std::vector<Row> timelineRows(const wire::TimelineT &timeline,
                              const wire::SourceT &source,
                              const Expansion &expansion) {
  std::vector<Row> rows;
  const auto &steps = timeline.steps;
  for (unsigned pass = 0, end; pass < steps.size(); pass = end) {
    end = pass;
    while (end < steps.size() && isQuiet(*steps[end], end, source))
      ++end;
    end = std::max(end, pass + 1);
    if (end - pass > 1) {
      rows.push_back(
          {pass, Row::Fold, 0, end - pass, isFoldOpen(expansion, pass, end)});
      if (!rows.back().expanded)
        continue;
    }
    for (unsigned each = pass; each < end; ++each)
      addPass(rows, *steps[each], each, expansion);
  }
  return rows;
}

std::vector<Row> switchRows(const wire::TimelineT &timeline, unsigned pass) {
  const wire::StepT &step = *timeline.steps[pass];
  std::unordered_map<std::string_view, uint32_t> counts;
  for (const auto &rewrite : step.rewrites)
    ++counts[rewrite->name];
  std::vector<Row> rows;
  for (uint32_t i = 0; i < step.switches.size(); ++i)
    rows.push_back({pass, Row::Switch, i, counts[step.switches[i]->name]});
  std::ranges::sort(rows, {}, [&](const Row &row) {
    return std::pair(!row.count && step.switches[row.index]->enabled,
                     row.index);
  });
  return rows;
}

unsigned opsBefore(const wire::TimelineT &timeline, wire::StepId step) {
  if (step.rewrite() > 1)
    return timeline.steps[step.pass()]->rewrites[step.rewrite() - 2]->ops;
  return timeline.steps[std::max(step.pass(), 1u) - 1]->ops;
}

} // namespace irscope
