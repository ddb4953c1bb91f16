#include "model/diff/Diff.h"

#include "model/diff/OpPair.h"
#include "model/wire/Describe.h"

#include <unordered_map>

namespace irscope {
namespace {

/// For each value, where it comes from when unpaired ops are looked through, so
/// that a reader is not called changed because an op before it came or went.
std::vector<uint32_t> rootsOf(const wire::SnapshotT &snapshot,
                              const std::vector<int> &partners) {
  std::vector<uint32_t> roots(snapshot.values.size());
  for (uint32_t value = 0; value < roots.size(); ++value)
    roots[value] = value;
  auto rootOf = [&](uint32_t value) {
    return roots[wire::originOf(snapshot, value)];
  };
  for (size_t index = 0; index < snapshot.ops.size(); ++index) {
    const wire::OpT &op = *snapshot.ops[index];
    if (partners[index] >= 0 || op.operands.empty())
      continue;
    auto computed = std::ranges::find_if(op.operands, [&](uint32_t value) {
      return snapshot.values[rootOf(value)]->kind == wire::ValueKind::Computed;
    });
    uint32_t root =
        rootOf(computed == op.operands.end() ? op.operands.front() : *computed);
    for (uint32_t result : op.results)
      roots[result] = root;
  }
  for (uint32_t value = 0; value < roots.size(); ++value)
    roots[value] = rootOf(value);
  return roots;
}

} // namespace

Diff diffSnapshots(const wire::SnapshotT &before,
                   const wire::SnapshotT &after) {
  Diff diff;
  diff.before.assign(after.ops.size(), -1);
  diff.change.assign(after.ops.size(), Change::Added);
  diff.after.assign(before.ops.size(), -1);
  diff.absorbedBy.assign(before.ops.size(), -1);

  std::unordered_map<uint64_t, int> earlier(before.ops.size());
  for (int index = 0; index < before.ops.size(); ++index)
    earlier.emplace(before.ops[index]->id, index);
  for (int index = 0; index < after.ops.size(); ++index)
    if (auto found = earlier.find(after.ops[index]->id);
        found != earlier.end()) {
      diff.before[index] = found->second;
      diff.after[found->second] = index;
    }
  diff.beforeRoots = rootsOf(before, diff.after);
  diff.afterRoots = rootsOf(after, diff.before);

  for (int index = 0; index < after.ops.size(); ++index) {
    const wire::OpT &op = *after.ops[index];
    Change &change = diff.change[index];
    if (int partner = diff.before[index]; partner >= 0)
      change = OpPair(before, partner, after, index, diff).differs()
                   ? Change::Changed
                   : Change::None;
    if (op.position >= 0)
      ++(change == Change::Added     ? diff.added
         : change == Change::Changed ? diff.changed
                                     : diff.unchanged);
    for (uint64_t source : op.sources)
      if (auto found = earlier.find(source);
          found != earlier.end() && diff.after[found->second] < 0)
        diff.absorbedBy[found->second] = index;
  }
  for (size_t index = 0; index < before.ops.size(); ++index)
    diff.removed += diff.after[index] < 0 && before.ops[index]->position >= 0;
  return diff;
}

bool Diff::empty() const {
  return std::ranges::count(change, Change::None) == change.size() &&
         std::ranges::count(after, -1) == 0;
}

std::vector<Field> compareOps(const wire::SnapshotT &before, int beforeOp,
                              const wire::SnapshotT &after, int afterOp,
                              const Diff &diff) {
  return OpPair(before, beforeOp, after, afterOp, diff).fields();
}

} // namespace irscope
