#pragma once

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace mlir {
class Operation;
} // namespace mlir

namespace irscope {

/// A stack that holds each op at most once. Most sweeps only empty it, so it is
/// not indexed until something else is asked of it.
class Worklist {
public:
  Worklist() = default;
  /// The last one comes first.
  explicit Worklist(std::vector<mlir::Operation *> ops)
      : m_ops(std::move(ops)) {}

  /// An op that is waiting already keeps its place.
  void push(mlir::Operation *op) {
    index();
    auto [entry, isNew] = m_places.try_emplace(op, m_ops.size());
    if (!isNew && holds(entry->second, op))
      return;
    entry->second = m_ops.size();
    m_ops.push_back(op);
  }

  void remove(mlir::Operation *op) {
    index();
    if (size_t place = m_places.lookup(op); holds(place, op))
      m_ops[place] = nullptr;
  }

  /// Null when it is empty.
  mlir::Operation *pop() {
    mlir::Operation *op = nullptr;
    for (; !op && !m_ops.empty(); m_ops.pop_back())
      op = m_ops.back();
    // The ops of a large module lie far apart, and are not in the cache.
    if (constexpr size_t kAhead = 8; m_ops.size() >= kAhead)
      __builtin_prefetch(m_ops[m_ops.size() - kAhead]);
    return op;
  }

private:
  bool holds(size_t place, mlir::Operation *op) const {
    return place < m_ops.size() && m_ops[place] == op;
  }

  void index() {
    if (!m_places.empty())
      return;
    m_places.reserve(m_ops.size());
    for (size_t place = 0; place < m_ops.size(); ++place)
      m_places[m_ops[place]] = place;
  }

  /// Null where one was removed.
  std::vector<mlir::Operation *> m_ops;
  /// Where each op was put last; it may have left since.
  llvm::DenseMap<mlir::Operation *, size_t> m_places;
};

} // namespace irscope
