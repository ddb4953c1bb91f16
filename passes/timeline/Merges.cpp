#include "passes/timeline/Merges.h"

#include "model/diff/Diff.h"
#include "model/wire/Describe.h"

#include "llvm/ADT/StringExtras.h"

namespace irscope {
namespace {

constexpr size_t kMostNamed = 5;

std::string nameOf(const wire::SnapshotT &snapshot, int index) {
  const wire::OpT &op = *snapshot.ops[index];
  return op.label.empty() ? kindOf(snapshot, op).title : op.label;
}

/// "a, b and c"
std::string listOf(const wire::SnapshotT &snapshot, llvm::ArrayRef<int> ops) {
  std::vector<std::string> names;
  for (int op : ops.take_front(kMostNamed))
    names.push_back(nameOf(snapshot, op));
  if (ops.size() > kMostNamed)
    names.back() = std::to_string(ops.size() - kMostNamed + 1) + " more";
  return llvm::join(llvm::drop_end(names), ", ") + " and " + names.back();
}

/// What became of the activation is the first thing to check in a fusion.
std::string activationOf(const wire::OpT &heir, const wire::SnapshotT &before,
                         llvm::ArrayRef<int> parts) {
  if (!heir.activation.empty())
    return " with " + heir.activation;
  for (int part : parts)
    if (const std::string &was = before.ops[part]->activation; !was.empty())
      return ", without the " + was;
  return "";
}

} // namespace

void noteMerges(const State &before, const State &after, wire::StepT &step) {
  const wire::SnapshotT &was = before.capture().snapshot;
  const wire::SnapshotT &is = after.capture().snapshot;
  Diff diff = diffSnapshots(was, is);
  std::map<int, std::vector<int>> partsOf;
  for (int op = 0; op < was.ops.size(); ++op)
    if (int heir = std::max(diff.after[op], diff.absorbedBy[op]); heir >= 0)
      partsOf[heir].push_back(op);
  for (const auto &[heir, parts] : partsOf) {
    if (parts.size() < 2)
      continue;
    const wire::OpT &op = *is.ops[heir];
    step.merges.push_back(std::make_unique<wire::RewriteT>(wire::RewriteT{
        .name = std::to_string(parts.size()) + " ops fused",
        .caption = listOf(was, parts) + " became one " + kindOf(is, op).title +
                   activationOf(op, was, parts) + ".",
        .subject = op.id,
        .label = nameOf(is, heir)}));
  }
}

} // namespace irscope
