#include "model/diff/Likeness.h"

#include "model/Hash.h"
#include "model/wire/Describe.h"

#include <unordered_set>

namespace irscope {
namespace {

std::array<uint64_t, 4> keysOf(const wire::SnapshotT &snapshot,
                               const wire::OpT &op,
                               const std::vector<bool> &isFed) {
  const wire::OpKindT &kind = kindOf(snapshot, op);
  Hash shapes = Hash().add(kind.name), exact, role = Hash().add(kind.title);
  Hash family = Hash().add(uint64_t(kind.family));
  for (uint32_t attribute : op.attributes)
    shapes.add(snapshot.attributes[attribute]->fingerprint);
  for (const auto *values : {&op.operands, &op.results})
    for (uint32_t index : *values) {
      const wire::ValueT &value = *snapshot.values[index];
      const wire::TypeT &type = *snapshot.types[value.type];
      exact.add(type.fingerprint).add(value.fingerprint);
      bool isFedValue = value.producer >= 0 && isFed[value.producer];
      shapes.add(isFedValue).add(value.kind == wire::ValueKind::Absent);
      // A dynamic batch is usually fixed at 1.
      Hash shape;
      for (int64_t size : type.shape)
        shape.add(size < 0 ? 1 : size);
      shapes.add(shape);
      if (values == &op.results) {
        family.add(shape);
      } else if (isFedValue) {
        role.add(1);
        family.add(1);
      }
    }
  return {exact.add(shapes), shapes, role, family};
}

/// A handle to a variable is an argument, and yet stands for a weight.
bool isData(const wire::SnapshotT &snapshot, const wire::OpT &op) {
  return kindOf(snapshot, op).family == wire::Family::Input &&
         !op.results.empty() &&
         !snapshot.types[snapshot.values[op.results[0]]->type]
              ->element.starts_with("resource");
}

} // namespace

MatchSide::MatchSide(const MatchInput &input)
    : snapshot(input.snapshot), names(input.names),
      producers(snapshot.ops.size()), consumers(snapshot.ops.size()),
      partner(snapshot.ops.size(), -1), isFed(snapshot.ops.size()) {
  std::vector<int> reached;
  for (int index = 0; index < snapshot.ops.size(); ++index) {
    const wire::OpT &op = *snapshot.ops[index];
    // An op without operands, such as an allocation, is a source as well.
    if (isData(snapshot, op) ||
        (op.operands.empty() && !isBoundary(kindOf(snapshot, op))))
      reached.push_back(index);
    for (uint32_t operand : op.operands)
      if (int producer = snapshot.values[operand]->producer; producer >= 0) {
        producers[index].push_back(producer);
        consumers[producer].push_back(index);
      }
  }
  while (!reached.empty()) {
    int op = reached.back();
    reached.pop_back();
    if (!isFed[op])
      reached.insert(reached.end(), consumers[op].begin(), consumers[op].end());
    isFed[op] = true;
  }
  keys.reserve(snapshot.ops.size());
  for (const auto &op : snapshot.ops)
    keys.push_back(keysOf(snapshot, *op, isFed));
}

std::string_view MatchSide::dialectOf(int op) const {
  std::string_view name = kindOf(snapshot, *snapshot.ops[op]).name;
  return name.substr(0, name.find('.'));
}

std::vector<int> MatchSide::unpaired(const std::vector<int> &ops) const {
  std::vector<int> left;
  std::unordered_set<int> seen;
  for (int op : ops)
    if (partner[op] < 0 && !isBoundary(kindOf(snapshot, *snapshot.ops[op])) &&
        seen.insert(op).second)
      left.push_back(op);
  return left;
}

} // namespace irscope
