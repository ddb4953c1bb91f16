#pragma once

#include "model/layout/Layout.h"

namespace irscope::layout {

/// What is decided about a connected graph before anything has an x.
struct Plan {
  /// The nodes, producers first, with each branch in one run.
  std::vector<int> order;
  /// For each node.
  std::vector<int> row;
  std::vector<bool> onTrunk;
  /// For each edge. All that are not stubs lead to a later row.
  std::vector<bool> isTrunk, isStub;
  int rowCount = 0;
  int trunkStart = 0;
};

/// For each edge, whether it is one of those that close the graph's cycles.
std::vector<bool> findBackEdges(const Graph &graph);
Plan makePlan(const Graph &graph, const Memory &previous);

} // namespace irscope::layout
