#include "model/layout/Routes.h"

#include "model/layout/Untangle.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace irscope::layout {
namespace {

constexpr double kInletPitch = 24;
/// An edge is vertical for this long before it arrives, to carry an arrowhead.
constexpr double kArrival = 7;
constexpr double kStubHeight = 30;

/// Between two rows: more for edges that have farther to go sideways.
double gapFor(double travel) {
  if (travel < 1)
    return 16;
  return 30 + 12 * std::min(std::floor(travel / 260), 8.0);
}

class Router {
public:
  Router(const Graph &graph, const Plan &plan, const Grid &grid)
      : m_graph(graph), m_grid(grid), m_stubsIn(graph.nodes.size()),
        m_stubsOut(graph.nodes.size()),
        m_soleEdge(grid.outlets.size(), kNoEdge),
        m_tail(grid.outlets.size(), -1) {
    m_layout.outlets = grid.outlets;
    m_layout.routes.resize(graph.edges.size());
    for (int edge = 0; edge < graph.edges.size(); ++edge)
      if (plan.isStub[edge] && graph.edges[edge].port != kOrderOnly) {
        m_stubsIn[graph.edges[edge].to].push_back(edge);
        m_stubsOut[graph.edges[edge].from].push_back(edge);
      }
    for (const Link &link : grid.links)
      if (link.edge >= 0 && isDrawn(link)) {
        m_layout.routes[link.edge].outlet = link.outlet;
        int &sole = m_soleEdge[link.outlet];
        sole = sole == kNoEdge ? link.edge : -1;
      }
  }

  Layout run() && {
    int count = m_graph.nodes.size();
    m_layout.boxes.reserve(count);
    m_layout.segments.reserve(2 * m_graph.edges.size());
    for (int node = 0; node < count; ++node) {
      const Node &size = m_graph.nodes[node];
      m_layout.boxes.push_back(
          {m_grid.items[node].x - size.width / 2, 0, size.width, size.height});
      spreadOutlets(node);
    }
    for (int node = 0; node < count; ++node)
      spreadInlets(node);
    stackRows();
    for (const auto &row : m_grid.rows)
      for (int item : row)
        drawFrom(item);
    for (int node = 0; node < count; ++node)
      addStubs(node);
    return std::move(m_layout);
  }

private:
  static constexpr int kNoEdge = -2;

  bool isDrawn(const Link &link) const {
    return m_grid.outlets[link.outlet].port != kOrderOnly;
  }

  std::vector<int> drawn(std::vector<int> links) const {
    std::erase_if(links,
                  [&](int link) { return !isDrawn(m_grid.links[link]); });
    return links;
  }

  double startOf(const Link &link) const {
    const Item &from = m_grid.items[link.from];
    return from.node < 0 ? from.x : m_layout.outlets[link.outlet].at.x;
  }

  double endOf(const Link &link) const {
    return link.edge < 0 ? m_grid.items[link.to].x
                         : m_layout.routes[link.edge].inlet.x;
  }

  /// Results share the card's width, in the order of where they lead.
  void spreadOutlets(int node) {
    const Box &box = m_layout.boxes[node];
    // An outlet's links follow each other.
    if (const std::vector<int> &down = m_grid.items[node].down;
        !down.empty() &&
        m_grid.links[down.front()].outlet == m_grid.links[down.back()].outlet) {
      m_layout.outlets[m_grid.links[down.front()].outlet].at.x = box.centre();
      return;
    }
    std::map<int, std::pair<double, int>> targets;
    for (int index : drawn(m_grid.items[node].down)) {
      auto &[sum, count] = targets[m_grid.links[index].outlet];
      sum += m_grid.items[m_grid.links[index].to].x;
      ++count;
    }
    std::vector<std::pair<double, int>> order;
    for (auto [outlet, target] : targets)
      order.emplace_back(target.first / target.second, outlet);
    std::ranges::sort(order);
    for (size_t i = 0; i < order.size(); ++i)
      m_layout.outlets[order[i].second].at.x =
          box.x + box.width * (i + 0.5) / order.size();
  }

  /// Operands arrive in the order of where they come from. One that comes from
  /// straight above stays straight.
  void spreadInlets(int node) {
    std::vector<int> links = drawn(m_grid.items[node].up);
    if (links.empty())
      return;
    auto slotOf = [&](int l) {
      return m_graph.edges[m_grid.links[l].edge].slot;
    };
    std::ranges::sort(links, {}, [&](int link) {
      return std::pair(startOf(m_grid.links[link]), slotOf(link));
    });
    const Box &box = m_layout.boxes[node];
    double last = links.size() - 1, middle = last / 2;
    for (int i = last; i >= 0; --i)
      if (std::abs(startOf(m_grid.links[links[i]]) - box.centre()) < 1)
        middle = i;
    double reach = m_stubsIn[node].empty()
                       ? std::max(box.width / 2 - 14, box.width / 4)
                       : box.width / 8;
    double pitch =
        std::min(kInletPitch, reach / std::max({middle, last - middle, 0.5}));
    bool inOrder = std::ranges::is_sorted(links, {}, slotOf);
    for (int i = 0; i <= last; ++i) {
      Route &route = m_layout.routes[m_grid.links[links[i]].edge];
      route.inlet.x = box.centre() + (i - middle) * pitch;
      route.outOfOrder = !inOrder && !m_graph.nodes[node].isNest;
    }
    if (m_graph.nodes[node].isNest)
      placeNestInlets(links, box);
    else if (!m_graph.inlets.empty())
      alignInlets(links, box.centre(), std::min(reach, box.width / 4));
  }

  /// Among nests lanes are close, and each arrives as straight as it can.
  void alignInlets(const std::vector<int> &links, double centre, double reach) {
    std::vector<double> x,
        gaps(links.size(), std::min(kLanePitch, 2 * reach / links.size()));
    for (int link : links)
      x.push_back(std::clamp(startOf(m_grid.links[link]), centre - reach,
                             centre + reach));
    separate(x, gaps, centre - reach, centre + reach);
    for (size_t i = 0; i < links.size(); ++i)
      m_layout.routes[m_grid.links[links[i]].edge].inlet.x = x[i];
  }

  /// The edges that end at a nest keep clear of those that go on inside it.
  void placeNestInlets(const std::vector<int> &links, const Box &box) {
    std::set<double> taken;
    std::vector<int> loose;
    for (int link : links)
      if (int edge = m_grid.links[link].edge; m_graph.inlets[edge])
        taken.insert(m_layout.routes[edge].inlet.x =
                         box.centre() + *m_graph.inlets[edge]);
      else
        loose.push_back(link);
    double reach = box.width / 2 - kLanePitch;
    if (taken.empty())
      return alignInlets(loose, box.centre(), reach);
    auto isFree = [&](double x) {
      auto next = taken.upper_bound(x - kLanePitch);
      return std::abs(x - box.centre()) <= reach &&
             (next == taken.end() || *next >= x + kLanePitch);
    };
    for (int link : loose) {
      double x = std::clamp(startOf(m_grid.links[link]), box.centre() - reach,
                            box.centre() + reach);
      double by = 0;
      while (by < box.width && !isFree(x + by) && !isFree(x - by))
        by += kLanePitch / 2;
      if (by < box.width)
        x += isFree(x + by) ? by : -by;
      taken.insert(m_layout.routes[m_grid.links[link].edge].inlet.x = x);
    }
  }

  void stackRows() {
    double y = 0;
    for (const auto &row : m_grid.rows) {
      double above = 0, height = 0, travel = 0;
      for (int index : row) {
        const Item &item = m_grid.items[index];
        for (int each : item.down)
          if (const Link &link = m_grid.links[each]; isDrawn(link))
            travel = std::max(travel, std::abs(endOf(link) - startOf(link)));
        if (item.node < 0)
          continue;
        const Node &node = m_graph.nodes[index];
        above =
            std::max(above, node.headroom +
                                (m_stubsIn[index].empty() ? 0 : kStubHeight));
        height =
            std::max(height, node.height + node.labelHeight +
                                 (m_stubsOut[index].empty() ? 0 : kStubHeight));
      }
      for (int index : row)
        if (m_grid.items[index].node >= 0)
          m_layout.boxes[index].y =
              y + above +
              (m_graph.nodes[index].pin == Pin::Low && m_stubsOut[index].empty()
                   ? height - m_graph.nodes[index].height
                   : 0);
      m_tops.push_back(y);
      m_bottoms.push_back(y + above + height);
      y = m_bottoms.back() + gapFor(travel);
    }
  }

  /// Lengthens the outlet's last vertical where it can.
  void addSegment(Point from, Point to, int outlet, int edge) {
    int &tail = m_tail[outlet];
    auto &segments = m_layout.segments;
    bool vertical = from.x == to.x;
    if (vertical && tail >= 0 && segments[tail].to == from &&
        segments[tail].edge == edge) {
      segments[tail].to = to;
      return;
    }
    if (vertical && edge == m_soleEdge[outlet])
      tail = segments.size();
    segments.push_back({from, to, outlet, edge});
  }

  void drawFrom(int index) {
    const Item &item = m_grid.items[index];
    int drawnOutlet = -1;
    for (int each : item.down) {
      const Link &link = m_grid.links[each];
      if (!isDrawn(link))
        continue;
      int shared = m_soleEdge[link.outlet];
      Point start{startOf(link), m_bottoms[item.row]};
      if (std::exchange(drawnOutlet, link.outlet) != link.outlet) {
        Point top{start.x, m_tops[item.row]};
        if (item.node >= 0)
          top.y = m_layout.outlets[link.outlet].at.y =
              m_layout.boxes[index].bottom();
        addSegment(top, start, link.outlet, shared);
      }
      Point end{endOf(link), m_tops[item.row + 1]};
      if (link.edge < 0) {
        addSegment(start, end, link.outlet, shared);
        continue;
      }
      Point &inlet = m_layout.routes[link.edge].inlet;
      inlet.y = m_layout.boxes[link.to].y;
      end.y -= kArrival;
      if (start.x != end.x)
        addSegment(std::exchange(start, end), end, link.outlet, link.edge);
      addSegment(start, inlet, link.outlet, link.edge);
    }
  }

  /// A tag is centred on its card, or beside the edges that are drawn.
  void addStubs(int node) {
    const Box &box = m_layout.boxes[node];
    const Item &item = m_grid.items[node];
    auto roomAt = [&](double y, double width, double takenUpTo) {
      double left = box.centre() - width / 2, right = left + width;
      if (takenUpTo > -INFINITY)
        left = takenUpTo + 8, right += 8;
      return Box{left, y, right - left, kTagHeight};
    };
    if (!m_stubsIn[node].empty()) {
      double taken = -INFINITY;
      for (int link : drawn(item.up))
        taken = std::max(taken, endOf(m_grid.links[link]));
      Box room = roomAt(box.y - kStubHeight, box.width, taken);
      m_layout.stubs.push_back({node, true, m_stubsIn[node], room,
                                Point{room.centre(), room.bottom()},
                                Point{room.centre(), box.y}});
    }
    if (!m_stubsOut[node].empty()) {
      double top = box.bottom() + m_graph.nodes[node].labelHeight;
      bool isAlone = drawn(item.down).empty();
      Box room = roomAt(top + kStubHeight - kTagHeight, item.width,
                        isAlone ? -INFINITY : box.centre());
      m_layout.stubs.push_back(
          {node, false, m_stubsOut[node], room,
           Point{box.centre(), isAlone ? box.bottom() : top},
           Point{room.centre(), room.y}});
    }
  }

  const Graph &m_graph;
  const Grid &m_grid;
  std::vector<std::vector<int>> m_stubsIn, m_stubsOut;
  /// For each outlet: its edge, or -1 if it has several; its last vertical.
  std::vector<int> m_soleEdge, m_tail;
  std::vector<double> m_tops, m_bottoms;
  Layout m_layout;
};

} // namespace

Layout route(const Graph &graph, const Plan &plan, const Grid &grid) {
  return Router(graph, plan, grid).run();
}

} // namespace irscope::layout
