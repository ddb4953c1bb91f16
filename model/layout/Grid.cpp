#include "model/layout/Grid.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace irscope::layout {
namespace {

constexpr double kLaneWidth = 2, kDetour = 200;
/// Even a small node needs this much, for a tag beside the edges that leave it.
constexpr double kTaggedWidth = 192;

void addLink(Grid &grid, const Link &link) {
  grid.items[link.from].down.push_back(grid.links.size());
  grid.items[link.to].up.push_back(grid.links.size());
  grid.links.push_back(link);
}

/// Adds one result's lane, and the links from it to each reader.
void addOutlet(Grid &grid, const Graph &graph, const Plan &plan,
               std::span<int> edges) {
  auto rowOf = [&](int edge) { return plan.row[graph.edges[edge].to]; };
  std::ranges::sort(edges, {}, [&](int e) { return std::pair(rowOf(e), e); });
  int trunkEnd = 0;
  for (int edge : edges)
    if (plan.isTrunk[edge])
      trunkEnd = rowOf(edge);

  int outlet = grid.outlets.size(), tail = graph.edges[edges[0]].from;
  grid.outlets.push_back({tail, graph.edges[edges[0]].port});
  for (int edge : edges) {
    for (int row = grid.items[tail].row + 1; row < rowOf(edge); ++row) {
      int lane = grid.items.size();
      grid.items.push_back({-1, row, row < trunkEnd, kLaneWidth});
      grid.rows[row].push_back(lane);
      addLink(grid, {tail, lane, outlet, -1, row < trunkEnd});
      tail = lane;
    }
    addLink(grid,
            {tail, graph.edges[edge].to, outlet, edge, plan.isTrunk[edge]});
  }
  if (const Edge &last = graph.edges[edges.back()]; grid.items[tail].node < 0)
    grid.items[tail].key = mix(mix(1, graph.nodes[last.to].id), last.slot);
}

struct Interval {
  double low = -INFINITY, high = INFINITY;
  double distance(double x) const { return std::max({low - x, x - high, 0.0}); }
  bool holds(double x) const { return distance(x) == 0; }
};

class Straightener {
public:
  explicit Straightener(Grid &grid) : m_grid(grid), m_place(grid.items.size()) {
    for (const auto &row : grid.rows)
      for (int place = 0; place < row.size(); ++place)
        m_place[row[place]] = place;
  }

  void run() {
    // Twice, since a lane that moves in makes room for the one outside it.
    for (int pass = 0; pass < 2; ++pass)
      for (const auto &row : m_grid.rows)
        for (int index : row) {
          Item &item = m_grid.items[index];
          if (item.onTrunk || item.up.size() != 1)
            continue;
          const Item &above = m_grid.items[m_grid.links[item.up[0]].from];
          if (item.node < 0 && (above.node >= 0 || above.onTrunk))
            straightenLane(index, above.x);
          else if (item.node >= 0 && item.down.size() <= 1 &&
                   above.down.size() == 1 && roomOf(index).holds(above.x))
            item.x = above.x;
        }
  }

private:
  Interval roomOf(int index) const {
    const Item &item = m_grid.items[index];
    const auto &row = m_grid.rows[item.row];
    auto limit = [&](int side) {
      const Item &other = m_grid.items[row[m_place[index] + side]];
      return other.x - side * ((other.width + item.width) / 2 + kSpacing - 2);
    };
    Interval room;
    if (m_place[index] > 0)
      room.low = std::min(item.x, limit(-1));
    if (m_place[index] + 1 < row.size())
      room.high = std::max(item.x, limit(+1));
    return room;
  }

  /// A lane's last link is the one that goes on.
  int below(int index) const {
    return m_grid.links[m_grid.items[index].down.back()].to;
  }

  /// The lane's items from `index` on that are to be one vertical, each with
  /// the room that it shares with those above it.
  std::vector<std::pair<int, Interval>> findRun(int index,
                                                double xAbove) const {
    std::vector<std::pair<int, Interval>> run;
    for (Interval common; m_grid.items[index].node < 0; index = below(index)) {
      Interval room = roomOf(index);
      common = {std::max(room.low, common.low),
                std::min(room.high, common.high)};
      if (common.low > common.high)
        break;
      run.emplace_back(index, common);
    }
    // An early reader is spared a detour that only the later ones need.
    double far = run.back().second.distance(xAbove);
    for (size_t length = run.size() - 1; length > 0; --length)
      if (auto [last, room] = run[length - 1];
          m_grid.items[last].down.size() > 1 &&
          room.distance(xAbove) + kDetour < far) {
        run.resize(length);
        break;
      }
    return run;
  }

  void straightenLane(int index, double x) {
    while (m_grid.items[index].node < 0) {
      auto run = findRun(index, x);
      auto [last, room] = run.back();
      index = below(last);
      double xBelow = m_grid.items[index].x;
      bool reachesReader = m_grid.items[index].node >= 0 && room.holds(xBelow);
      x = !room.holds(x) && reachesReader ? xBelow
                                          : std::clamp(x, room.low, room.high);
      for (const auto &each : run)
        m_grid.items[each.first].x = x;
    }
  }

  Grid &m_grid;
  std::vector<int> m_place;
};

} // namespace

Grid makeGrid(const Graph &graph, const Plan &plan) {
  Grid grid;
  grid.rows.resize(plan.rowCount);
  size_t lanes = 0;
  for (int edge = 0; edge < graph.edges.size(); ++edge)
    if (const Edge &ends = graph.edges[edge]; !plan.isStub[edge])
      lanes += plan.row[ends.to] - plan.row[ends.from] - 1;
  grid.items.reserve(graph.nodes.size() + lanes);
  grid.links.reserve(graph.edges.size() + lanes);
  grid.outlets.reserve(graph.nodes.size());
  for (int node = 0; node < graph.nodes.size(); ++node)
    grid.items.push_back(
        {node,
         plan.row[node],
         plan.onTrunk[node],
         std::max(graph.nodes[node].width, graph.nodes[node].labelWidth),
         0,
         {},
         {},
         graph.nodes[node].id});

  std::vector<std::vector<int>> leaving(graph.nodes.size());
  for (int edge = 0; edge < graph.edges.size(); ++edge)
    if (const Edge &ends = graph.edges[edge]; !plan.isStub[edge])
      leaving[ends.from].push_back(edge);
    else if (ends.port != kOrderOnly)
      grid.items[ends.from].width =
          std::max(grid.items[ends.from].width, kTaggedWidth);
  for (int node : plan.order) {
    grid.rows[plan.row[node]].push_back(node);
    auto portOf = [&](int edge) { return graph.edges[edge].port; };
    std::vector<int> edges = std::move(leaving[node]);
    std::ranges::sort(edges, {}, portOf);
    for (auto first = edges.begin(); first != edges.end();) {
      auto end = std::ranges::upper_bound(first, edges.end(), portOf(*first),
                                          {}, portOf);
      addOutlet(grid, graph, plan, {std::exchange(first, end), end});
    }
  }
  for (auto &row : grid.rows)
    if (auto trunk = std::ranges::find_if(
            row, [&](int item) { return grid.items[item].onTrunk; });
        trunk != row.end())
      std::rotate(row.begin(), trunk, trunk + 1);
  return grid;
}

void straighten(Grid &grid) { Straightener(grid).run(); }

} // namespace irscope::layout
