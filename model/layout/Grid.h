#pragma once

#include "model/layout/Plan.h"

namespace irscope::layout {

/// The least space between neighbours in a row.
constexpr double kSpacing = 24;
constexpr double kTagHeight = 16;

/// A node, or one row of the lane in which a value passes other nodes.
struct Item {
  /// -1 in a lane.
  int node = -1;
  int row = 0;
  bool onTrunk = false;
  double width = 0, x = 0;
  /// Into links.
  std::vector<int> up, down;
  /// What a Memory knows it by: a node's id; for a lane's last row, one made
  /// from its reader's; otherwise 0.
  uint64_t key = 0;
};

/// Joins items of adjacent rows.
struct Link {
  int from = 0, to = 0;
  int outlet = 0;
  /// The edge that ends with it; -1 when it leads into a lane.
  int edge = -1;
  bool onTrunk = false;
};

struct Grid {
  /// The nodes come first, in their own order.
  std::vector<Item> items;
  std::vector<Link> links;
  std::vector<Outlet> outlets;
  /// Into items. The trunk comes first, until the items are placed; from then
  /// on they go from left to right.
  std::vector<std::vector<int>> rows;
};

inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

Grid makeGrid(const Graph &graph, const Plan &plan);

/// Moves lanes and plain chains under what feeds them, as far as the order of
/// their rows allows.
void straighten(Grid &grid);

} // namespace irscope::layout
