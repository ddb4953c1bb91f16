#pragma once

#include "model/diff/Match.h"

#include <array>

namespace irscope {

/// How alike two ops must be to be paired, strictest first.
enum class Likeness {
  /// Kind, attributes, types and weights.
  Exact,
  /// Kind, attributes and shapes: a float op and its int8 twin.
  Shapes,
  /// Title, and number of fed operands: also an op and its lowering.
  Role,
  /// Family, result shapes, and number of fed operands: an op and its
  /// lowering under another title. Only between dialects.
  Family
};

/// One snapshot, indexed for matching.
struct MatchSide {
  explicit MatchSide(const MatchInput &input);

  uint64_t key(int op, Likeness likeness) const {
    return keys[op][int(likeness)];
  }
  std::string_view dialectOf(int op) const;
  /// The ops without a partner among `ops`, each once.
  std::vector<int> unpaired(const std::vector<int> &ops) const;

  const wire::SnapshotT &snapshot;
  const std::vector<uint64_t> &names;
  std::vector<std::array<uint64_t, 4>> keys;
  std::vector<std::vector<int>> producers, consumers;
  std::vector<int> partner;
  /// Whether an op depends on its graph's inputs. The others compute weights,
  /// which become constants without their readers becoming other ops.
  std::vector<bool> isFed;
};

} // namespace irscope
