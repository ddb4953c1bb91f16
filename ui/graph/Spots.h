#pragma once

#include "ui/document/Marks.h"
#include "ui/graph/Scene.h"

#include <set>
#include <unordered_set>

namespace irscope::graph {

/// Where a panel's highlight falls in a scene.
struct Spots {
  Spots() = default;
  Spots(const Scene &scene, const Highlight &highlight);

  std::unordered_set<int> cards, edges;
  /// By card and operand.
  std::set<std::pair<int, int>> rows;
  /// By producer and result.
  std::set<std::pair<uint64_t, uint32_t>> tensors;
  /// The card of the cause, or -1.
  int cause = -1;
  QString tag;
};

} // namespace irscope::graph
