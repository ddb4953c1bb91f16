#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <unordered_map>
#include <unordered_set>
#include <vector>

/// Sizes and edges in, geometry out. docs/layout.md describes the method.
namespace irscope::layout {

struct Point {
  double x = 0, y = 0;
  bool operator==(const Point &) const = default;
};

struct Box {
  double x = 0, y = 0, width = 0, height = 0;
  double right() const { return x + width; }
  double bottom() const { return y + height; }
  double centre() const { return x + width / 2; }
  bool operator==(const Box &) const = default;
};

/// Where a node must be.
enum class Pin {
  None,
  /// In the first row, or in the last, which holds nothing else.
  Top,
  Bottom,
  /// In the last row, in the order of the nodes.
  Abreast,
  /// At the bottom of its row.
  Low
};

struct Node {
  /// The same from one layout to the next, for as long as the node survives;
  /// not 0.
  uint64_t id = 0;
  double width = 0, height = 0;
  /// Room to keep free under it for a label.
  double labelWidth = 0, labelHeight = 0;
  /// A convolution or the like, through which the trunk should run.
  bool heavy = false;
  /// Room to keep free above it.
  double headroom = 0;
  Pin pin = Pin::None;
  /// It holds a graph, so edges may arrive all along it.
  bool isNest = false;
};

/// The port of an edge that is not drawn, and only puts one node above another.
constexpr int kOrderOnly = -1;

/// From result `port` of one node to operand `slot` of another, or of itself.
struct Edge {
  int from = 0, port = 0, to = 0, slot = 0;
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  /// Empty, except among nests. For each edge: where it must arrive, if that
  /// is fixed, from the middle of its node.
  std::vector<std::optional<double>> inlets;
};

/// Where the drawn edges of one result leave their node.
struct Outlet {
  int node = 0, port = 0;
  Point at;
};

/// A vertical line, or an S-curve that starts and ends vertically.
struct Segment {
  Point from, to;
  int outlet = 0;
  /// -1 when several edges share it.
  int edge = -1;
  /// Not 0 in a U-turn, whose ends are level: how far down it reaches.
  double bulge = 0;
};

struct Route {
  /// -1 when the edge is not drawn, and has a stub at either end.
  int outlet = -1;
  Point inlet;
  /// The node's inlets are not in the order of its operands.
  bool outOfOrder = false;
};

/// A tag that stands for all of a node's undrawn edges in one direction.
struct Stub {
  int node = 0;
  bool incoming = false;
  std::vector<int> edges;
  /// The room for the tag, and the line between it and the node.
  Box room;
  Point from, to;
};

/// What lets the next layout resemble this one.
struct Memory {
  /// Of nodes and lanes, from the trunk of their component.
  std::unordered_map<uint64_t, double> centres;
  size_t nodeCount = 0;
  /// The nodes of the trunks.
  std::unordered_set<uint64_t> trunk;
  /// The pieces that were rearranged to resemble the layout before.
  std::unordered_map<uint64_t, std::vector<double>> pieces;
};

/// The trunk of the largest component starts at x = 0.
struct Layout {
  /// For each node, and for each edge.
  std::vector<Box> boxes;
  std::vector<Route> routes;
  std::vector<Outlet> outlets;
  std::vector<Segment> segments;
  std::vector<Stub> stubs;
  /// For each nest, if there are any.
  std::vector<Box> nests;
  Box bounds;
  Memory memory;
};

/// Takes any graph, also a cyclic or disconnected one, on any thread. Gives
/// nothing only when stopped.
std::optional<Layout> layOut(const Graph &graph, const Memory &previous = {},
                             const std::stop_token &stop = {});

} // namespace irscope::layout
