#pragma once

#include "model/formats/dump/Dump.h"

#include "llvm/ADT/ArrayRef.h"

namespace irscope::dump {

/// Tells whether two prints hold the same text, reading as little as it can.
class Sameness {
public:
  using Pair = std::pair<size_t, size_t>;

  explicit Sameness(llvm::ArrayRef<Print> prints);

  /// Reads what these comparisons will need, on all cores.
  void prepare(llvm::ArrayRef<Pair> pairs);
  bool areSame(size_t first, size_t second);

private:
  /// Nothing when the two must be read.
  std::optional<bool> atSight(size_t first, size_t second) const;
  uint64_t digestOf(size_t print);

  llvm::ArrayRef<Print> m_prints;
  /// For each print, the earliest that is known to be the same.
  std::vector<size_t> m_originals;
  std::vector<std::optional<uint64_t>> m_digests;
};

} // namespace irscope::dump
