#include "model/layout/Layout.h"

#include "model/layout/Hold.h"
#include "model/layout/Pieces.h"
#include "model/layout/Routes.h"
#include "model/layout/Untangle.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

namespace irscope::layout {
namespace {

constexpr double kComponentGap = 40;
/// Up to this many nodes may come or go in what counts as a small change.
constexpr size_t kSmallChange = 4;

/// A connected part of a graph, with the whole graph's index of each member.
struct Component {
  Graph graph;
  std::vector<int> nodes, edges;
  Layout layout;
};

/// The largest comes first, and the others in the order of their nodes. Empty
/// when the graph is all one.
std::vector<Component> splitComponents(const Graph &graph) {
  // The first row and the last are the whole graph's.
  if (std::ranges::any_of(graph.nodes, [](const Node &node) {
        return node.pin != Pin::None && node.pin != Pin::Low;
      }))
    return {};
  std::vector<int> leader(graph.nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  auto find = [&](int node) {
    while (leader[node] != node)
      node = leader[node] = leader[leader[node]];
    return node;
  };
  for (const Edge &edge : graph.edges) {
    int a = find(edge.from), b = find(edge.to);
    leader[std::max(a, b)] = std::min(a, b);
  }
  if (std::ranges::all_of(leader, [&](int node) { return find(node) == 0; }))
    return {};

  std::vector<Component> components;
  std::vector<int> owner(leader.size()), local(leader.size());
  for (int node = 0; node < leader.size(); ++node) {
    owner[node] = find(node) == node ? components.size() : owner[find(node)];
    if (owner[node] == components.size())
      components.emplace_back();
    Component &component = components[owner[node]];
    local[node] = component.nodes.size();
    component.nodes.push_back(node);
    component.graph.nodes.push_back(graph.nodes[node]);
  }
  for (int index = 0; index < graph.edges.size(); ++index) {
    const Edge &edge = graph.edges[index];
    Component &component = components[owner[edge.from]];
    component.edges.push_back(index);
    component.graph.edges.push_back(
        {local[edge.from], edge.port, local[edge.to], edge.slot});
    if (!graph.inlets.empty())
      component.graph.inlets.push_back(graph.inlets[index]);
  }
  auto largest = std::ranges::max_element(
      components, {}, [](const Component &c) { return c.nodes.size(); });
  std::rotate(components.begin(), largest, largest + 1);
  return components;
}

Box united(const Box &a, const Box &b) {
  double x = std::min(a.x, b.x), y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x,
          std::max(a.bottom(), b.bottom()) - y};
}

/// Visits the room that each card, edge and stub takes.
void forEachExtent(const Graph &graph, const Layout &layout, auto visit) {
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    const Box &box = layout.boxes[node];
    const Node &size = graph.nodes[node];
    visit(united(box, {box.centre() - size.labelWidth / 2, box.bottom(),
                       size.labelWidth, size.labelHeight}));
  }
  for (const Segment &segment : layout.segments)
    visit(
        united({segment.from.x, segment.from.y}, {segment.to.x, segment.to.y}));
  for (const Stub &stub : layout.stubs)
    visit(stub.room);
}

std::optional<Layout> layOutConnected(const Graph &graph,
                                      const Memory &previous, bool holds,
                                      Memory &next,
                                      const std::stop_token &stop) {
  Plan plan = makePlan(graph, previous);
  Grid grid = makeGrid(graph, plan);
  if (!placePieces(grid, previous, next, stop))
    return std::nullopt;
  straighten(grid);
  double origin = grid.items[plan.trunkStart].x;
  for (Item &item : grid.items)
    item.x -= origin;
  if (holds) {
    holdStill(grid, previous);
    straighten(grid);
  }
  if (!graph.inlets.empty() || graph.nodes.back().pin == Pin::Abreast)
    untangle(grid, graph);
  for (const Item &item : grid.items) {
    if (item.key)
      next.centres[item.key] = item.x;
    if (item.node >= 0 && item.onTrunk)
      next.trunk.insert(item.key);
  }

  Layout layout = route(graph, plan, grid);
  layout.bounds = layout.boxes[0];
  forEachExtent(graph, layout, [&](const Box &box) {
    layout.bounds = united(layout.bounds, box);
  });
  return layout;
}

void append(Layout &whole, const Component &part, Point offset) {
  auto move = [&](auto &...shapes) {
    ((shapes.x += offset.x, shapes.y += offset.y), ...);
  };
  int firstOutlet = whole.outlets.size();
  for (size_t i = 0; i < part.nodes.size(); ++i)
    move(whole.boxes[part.nodes[i]] = part.layout.boxes[i]);
  for (size_t i = 0; i < part.edges.size(); ++i) {
    Route &route = whole.routes[part.edges[i]] = part.layout.routes[i];
    move(route.inlet);
    if (route.outlet >= 0)
      route.outlet += firstOutlet;
  }
  for (Outlet outlet : part.layout.outlets) {
    move(outlet.at);
    outlet.node = part.nodes[outlet.node];
    whole.outlets.push_back(outlet);
  }
  for (Segment segment : part.layout.segments) {
    move(segment.from, segment.to);
    segment.outlet += firstOutlet;
    if (segment.edge >= 0)
      segment.edge = part.edges[segment.edge];
    whole.segments.push_back(segment);
  }
  for (Stub stub : part.layout.stubs) {
    move(stub.room, stub.from, stub.to);
    stub.node = part.nodes[stub.node];
    for (int &edge : stub.edges)
      edge = part.edges[edge];
    whole.stubs.push_back(std::move(stub));
  }
  Box bounds = part.layout.bounds;
  move(bounds);
  whole.bounds = united(whole.bounds, bounds);
}

/// The corner of each component but the first, on shelves of about a square.
std::vector<Point> shelve(const std::vector<Component> &components) {
  double area = 0, shelfHeight = 0;
  for (const Component &component : components | std::views::drop(1))
    area += (component.layout.bounds.width + kComponentGap) *
            (component.layout.bounds.height + kComponentGap);
  std::vector<Point> corners;
  Point at;
  for (const Component &component : components | std::views::drop(1)) {
    const Box &bounds = component.layout.bounds;
    if (at.x > 0 && at.x + bounds.width > std::sqrt(area * 1.4))
      at = {0, at.y + std::exchange(shelfHeight, 0) + kComponentGap};
    corners.push_back(at);
    at.x += bounds.width + kComponentGap;
    shelfHeight = std::max(shelfHeight, bounds.height);
  }
  return corners;
}

/// Puts the other components right of the largest, as close as its first rows
/// allow.
void pack(Layout &whole, const std::vector<Component> &components) {
  whole.bounds = components[0].layout.bounds;
  append(whole, components[0], {});
  std::vector<Point> corners = shelve(components);
  double depth = 0, left = 0;
  for (size_t i = 0; i < corners.size(); ++i)
    depth =
        std::max(depth, corners[i].y + components[i + 1].layout.bounds.height);
  forEachExtent(components[0].graph, components[0].layout, [&](const Box &box) {
    if (box.y < depth + kComponentGap)
      left = std::max(left, box.right() + kComponentGap);
  });
  for (size_t i = 0; i < corners.size(); ++i) {
    const Box &bounds = components[i + 1].layout.bounds;
    append(whole, components[i + 1],
           {left + corners[i].x - bounds.x, corners[i].y - bounds.y});
  }
}

} // namespace

std::optional<Layout> layOut(const Graph &graph, const Memory &previous,
                             const std::stop_token &stop) {
  Layout whole;
  if (graph.nodes.empty())
    return whole;
  size_t survivors = std::ranges::count_if(graph.nodes, [&](const Node &node) {
    return previous.centres.contains(node.id);
  });
  bool holds =
      survivors > 0 &&
      graph.nodes.size() + previous.nodeCount - 2 * survivors <= kSmallChange;
  whole.memory.nodeCount = graph.nodes.size();
  whole.memory.centres.reserve(graph.nodes.size());
  std::vector<Component> components = splitComponents(graph);
  if (components.empty()) {
    auto layout = layOutConnected(graph, previous, holds, whole.memory, stop);
    if (layout)
      layout->memory = std::move(whole.memory);
    return layout;
  }
  for (Component &component : components) {
    auto part =
        layOutConnected(component.graph, previous, holds, whole.memory, stop);
    if (!part)
      return std::nullopt;
    component.layout = std::move(*part);
  }
  whole.boxes.resize(graph.nodes.size());
  whole.routes.resize(graph.edges.size());
  pack(whole, components);
  return whole;
}

} // namespace irscope::layout
