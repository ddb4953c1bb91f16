#include "model/layout/Plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

namespace irscope::layout {
namespace {

/// A path takes the trunk from the one that had it only when this much heavier.
constexpr int kTrunkLoyalty = 5;
constexpr int kLongestEdge = 100;
/// A value with this many readers over this many rows, such as a mask.
constexpr int kBroadcastReaders = 6, kBroadcastRows = 40;
/// A node with more edges on one side draws only those to the next row.
constexpr size_t kMostFan = 32;
constexpr int kMostLanes = 48;
constexpr int kNarrowestWrap = 24, kWidestWrap = 48;

class Planner {
public:
  Planner(const Graph &graph, const Memory &previous)
      : m_graph(graph), m_previous(previous), m_edges(graph.edges),
        m_count(graph.nodes.size()), m_in(m_count), m_out(m_count) {
    for (int edge = 0; edge < m_edges.size(); ++edge) {
      m_out[m_edges[edge].from].push_back(edge);
      m_in[m_edges[edge].to].push_back(edge);
    }
    m_plan.isStub.resize(m_edges.size());
    m_plan.isTrunk.resize(m_edges.size());
    m_plan.onTrunk.resize(m_count);
    m_plan.row.resize(m_count);
    m_firstFreeRow = std::ranges::count(graph.nodes, Pin::Top, &Node::pin) > 0;
  }

  Plan run() && {
    breakCycles();
    m_plan.order = walk(m_in, &Edge::from, m_out);
    findTrunk();
    assignRows();
    wrapWideRows();
    pinToBottom();
    m_plan.rowCount = std::ranges::max(m_plan.row) + 1;
    stubFarEdges();
    stubCrowdedLanes();
    return std::move(m_plan);
  }

  std::vector<bool> backEdges() && {
    breakCycles();
    return std::move(m_plan.isStub);
  }

private:
  using Adjacency = std::vector<std::vector<int>>;

  /// Depth first along `next`, starting where `behind` is empty. Gives the
  /// nodes in post-order, and makes a stub of each edge that closes a cycle.
  std::vector<int> walk(const Adjacency &next, int Edge::*end,
                        const Adjacency &behind) {
    enum State : char { New, Open, Done };
    std::vector<State> state(m_count, New);
    std::vector<int> roots(m_count), order;
    std::iota(roots.begin(), roots.end(), 0);
    std::erase_if(roots, [&](int node) { return !behind[node].empty(); });
    // Those that remain unseen after these lie on cycles.
    for (int node = 0; node < m_count; ++node)
      roots.push_back(node);
    order.reserve(m_count);
    std::vector<std::pair<int, size_t>> stack;
    for (int root : roots) {
      if (state[root] == New)
        stack.emplace_back(root, 0);
      while (!stack.empty()) {
        auto &[node, visited] = stack.back();
        state[node] = Open;
        if (visited == next[node].size()) {
          state[node] = Done;
          order.push_back(node);
          stack.pop_back();
          continue;
        }
        int edge = next[node][visited++], other = m_edges[edge].*end;
        if (state[other] == Open)
          m_plan.isStub[edge] = true;
        else if (state[other] == New)
          stack.emplace_back(other, 0);
      }
    }
    return order;
  }

  void breakCycles() {
    walk(m_out, &Edge::to, m_in);
    for (Adjacency *side : {&m_in, &m_out})
      for (auto &edges : *side)
        std::erase_if(edges, [&](int e) { return bool(m_plan.isStub[e]); });
  }

  void findTrunk() {
    // Length only breaks ties between weights.
    std::vector<std::pair<int, int>> score(m_count);
    std::vector<int> via(m_count, -1);
    std::vector<bool> wasTrunk(m_count);
    auto claim = [&](int node) {
      return std::pair(score[node].first + kTrunkLoyalty * wasTrunk[node],
                       score[node].second);
    };
    for (int node : m_plan.order) {
      uint64_t id = m_graph.nodes[node].id;
      wasTrunk[node] = m_previous.trunk.contains(id);
      if (!m_in[node].empty()) {
        via[node] = std::ranges::max(m_in[node], {}, [&](int edge) {
          return claim(m_edges[edge].from);
        });
        score[node] = score[m_edges[via[node]].from];
        if (!m_previous.centres.contains(id))
          wasTrunk[node] = wasTrunk[m_edges[via[node]].from];
      }
      score[node].first +=
          m_graph.nodes[node].heavy ? 4 : m_in[node].size() > 1;
      ++score[node].second;
    }
    int node = std::ranges::max(m_plan.order, {}, [&](int each) {
      return std::pair(m_out[each].empty(), claim(each));
    });
    for (; via[node] >= 0; node = m_edges[via[node]].from)
      m_plan.onTrunk[node] = m_plan.isTrunk[via[node]] = true;
    m_plan.onTrunk[node] = true;
    m_plan.trunkStart = node;
  }

  bool isAtTop(int node) const {
    return m_graph.nodes[node].pin == Pin::Top && m_in[node].empty();
  }

  int earliestRow(int node) const {
    int row = isAtTop(node) ? 0 : m_firstFreeRow;
    for (int edge : m_in[node])
      row = std::max(row, m_plan.row[m_edges[edge].from] + 1);
    return row;
  }

  void assignRows() {
    std::vector<bool> fedByTrunk = m_plan.onTrunk, feedsTrunk = m_plan.onTrunk;
    std::vector<bool> plainChain(m_count);
    for (int node : m_plan.order) {
      m_plan.row[node] = earliestRow(node);
      bool followsTrunk = false;
      int fed = 0;
      for (int edge : m_in[node]) {
        int from = m_edges[edge].from;
        fed += fedByTrunk[from];
        followsTrunk |= m_plan.onTrunk[from] || plainChain[from];
      }
      fedByTrunk[node] = fedByTrunk[node] || fed > 0;
      plainChain[node] = !m_plan.onTrunk[node] && followsTrunk && fed == 1 &&
                         m_out[node].size() == 1;
    }
    for (int node : std::views::reverse(m_plan.order)) {
      int latest = m_count;
      for (int edge : m_out[node]) {
        latest = std::min(latest, m_plan.row[m_edges[edge].to] - 1);
        if (feedsTrunk[m_edges[edge].to])
          feedsTrunk[node] = true;
      }
      bool sideOutput = fedByTrunk[node] && !feedsTrunk[node];
      if (!m_out[node].empty() && !sideOutput && !plainChain[node] &&
          !isAtTop(node))
        m_plan.row[node] = latest;
    }
  }

  /// Branches that do not fit side by side go below the others, as a grid.
  void wrapWideRows() {
    std::vector<int> cards(2 * m_count + 1);
    for (int row : m_plan.row)
      ++cards[row];
    int widest = std::ranges::max(cards);
    if (widest <= kWidestWrap)
      return;
    int limit =
        std::clamp(int(std::sqrt(widest) * 0.7), kNarrowestWrap, kWidestWrap);
    std::ranges::fill(cards, 0);
    // For a full row, a later one to try.
    std::vector<int> skip(cards.size());
    std::iota(skip.begin(), skip.end(), 0);
    for (int node : m_plan.order) {
      if (isAtTop(node))
        continue;
      int row = std::max(m_plan.row[node], earliestRow(node));
      while (skip[row] != row)
        row = skip[row] = skip[skip[row]];
      m_plan.row[node] = row;
      if (++cards[row] == limit)
        skip[row] = row + 1;
    }
  }

  void pinToBottom() {
    auto isAtBottom = [&](int node) {
      Pin pin = m_graph.nodes[node].pin;
      return (pin == Pin::Bottom || pin == Pin::Abreast) && m_out[node].empty();
    };
    int bottom = 0;
    for (int node = 0; node < m_count; ++node)
      if (!isAtBottom(node))
        bottom = std::max(bottom, m_plan.row[node] + 1);
    for (int node = 0; node < m_count; ++node)
      if (isAtBottom(node))
        m_plan.row[node] = bottom;
  }

  int span(int edge) const {
    return m_plan.row[m_edges[edge].to] - m_plan.row[m_edges[edge].from];
  }

  void stubFarEdges() {
    struct Readers {
      int count = 0, nearest = INT32_MAX, farthest = 0;
    };
    for (const auto &edges : m_out) {
      if (std::ranges::all_of(edges, [&](int edge) { return span(edge) <= 1; }))
        continue;
      std::map<int, Readers> byPort;
      for (int edge : edges) {
        Readers &readers = byPort[m_edges[edge].port];
        ++readers.count;
        readers.nearest = std::min(readers.nearest, span(edge));
        readers.farthest = std::max(readers.farthest, span(edge));
      }
      for (int edge : edges) {
        const Readers &readers = byPort[m_edges[edge].port];
        bool broadcast = readers.count >= kBroadcastReaders &&
                         readers.farthest > kBroadcastRows &&
                         span(edge) > readers.nearest;
        bool fan = span(edge) > 1 && (edges.size() > kMostFan ||
                                      m_in[m_edges[edge].to].size() > kMostFan);
        m_plan.isStub[edge] = !m_plan.isTrunk[edge] &&
                              (span(edge) > kLongestEdge || broadcast || fan);
      }
    }
  }

  /// Keeps rows narrow enough for dot. Short edges have the first claim.
  void stubCrowdedLanes() {
    std::vector<int> passing;
    for (int edge = 0; edge < m_edges.size(); ++edge)
      if (!m_plan.isStub[edge] && !m_plan.isTrunk[edge] && span(edge) > 1)
        passing.push_back(edge);
    std::ranges::sort(passing, {},
                      [&](int e) { return std::pair(span(e), e); });
    std::vector<int> lanes(m_plan.rowCount);
    std::map<std::pair<int, int>, int> reached;
    for (int index : passing) {
      const Edge &edge = m_edges[index];
      int &end = reached[{edge.from, edge.port}];
      std::ranges::subrange rows(lanes.begin() +
                                     std::max(end, m_plan.row[edge.from] + 1),
                                 lanes.begin() + m_plan.row[edge.to]);
      if (std::ranges::count(rows, kMostLanes)) {
        m_plan.isStub[index] = true;
        continue;
      }
      for (int &count : rows)
        ++count;
      end = m_plan.row[edge.to];
    }
  }

  const Graph &m_graph;
  const Memory &m_previous;
  const std::vector<Edge> &m_edges;
  int m_count, m_firstFreeRow;
  Adjacency m_in, m_out;
  Plan m_plan;
};

} // namespace

std::vector<bool> findBackEdges(const Graph &graph) {
  if (std::ranges::all_of(graph.edges,
                          [](const Edge &edge) { return edge.from < edge.to; }))
    return std::vector<bool>(graph.edges.size());
  return Planner(graph, {}).backEdges();
}

Plan makePlan(const Graph &graph, const Memory &previous) {
  return Planner(graph, previous).run();
}

} // namespace irscope::layout
