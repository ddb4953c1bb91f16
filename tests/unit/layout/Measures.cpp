#include "tests/unit/layout/Measures.h"

#include "model/layout/Dot.h"
#include "tests/unit/layout/Graphs.h"

#include <gvc.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace irscope::test {

using namespace layout;

namespace {

constexpr int kRewrites = 40, kMostFlips = 4, kChords = 8;
constexpr size_t kMostForDot = 600;
/// A graph may move this many cards, or this share of them.
constexpr double kMostMoved = 8, kMovedShare = 0.09;
/// In pixels: half of the gap between two cards.
constexpr double kStill = 12;

bool overlap(const Box &a, const Box &b) {
  return a.x < b.right() && b.x < a.right() && a.y < b.bottom() &&
         b.y < a.bottom();
}

Point pointOn(const pointf *controls, double t) {
  double s = 1 - t,
         weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
  Point point;
  for (int i = 0; i < 4; ++i)
    point = {point.x + weights[i] * controls[i].x,
             point.y + weights[i] * controls[i].y};
  return point;
}

/// Between pieces of different outlets, each taken as a straight line.
int countCrossings(std::vector<Segment> segments) {
  for (Segment &each : segments)
    if (each.from.y > each.to.y)
      std::swap(each.from, each.to);
  std::ranges::sort(segments, {}, [](const Segment &s) { return s.from.y; });
  auto xAt = [](const Segment &s, double y) {
    return std::lerp(s.from.x, s.to.x, (y - s.from.y) / (s.to.y - s.from.y));
  };
  int count = 0;
  for (auto a = segments.begin(); a != segments.end(); ++a)
    for (auto b = a + 1; b != segments.end() && b->from.y < a->to.y; ++b) {
      double top = b->from.y, bottom = std::min(a->to.y, b->to.y);
      count +=
          a->outlet != b->outlet && top < bottom &&
          (xAt(*a, top) - xAt(*b, top)) * (xAt(*a, bottom) - xAt(*b, bottom)) <
              0;
    }
  return count;
}

/// Each surviving card's box, before and after.
std::vector<std::pair<Box, Box>> survivors(const Graph &before,
                                           const Layout &was,
                                           const Graph &after,
                                           const Layout &is) {
  std::map<uint64_t, Box> old;
  for (size_t i = 0; i < before.nodes.size(); ++i)
    old[before.nodes[i].id] = was.boxes[i];
  std::vector<std::pair<Box, Box>> cards;
  for (size_t i = 0; i < after.nodes.size(); ++i)
    cards.emplace_back(old.at(after.nodes[i].id), is.boxes[i]);
  return cards;
}

int countMoved(const std::vector<std::pair<Box, Box>> &cards) {
  std::vector<double> shifts;
  for (auto &[was, is] : cards)
    shifts.push_back(is.centre() - was.centre());
  std::ranges::sort(shifts);
  return std::ranges::count_if(shifts, [&](double shift) {
    return std::abs(shift - shifts[shifts.size() / 2]) > kStill;
  });
}

} // namespace

QString faultOf(const Graph &graph, const Layout &layout) {
  std::multimap<double, Box> byTop;
  auto hitsCard = [&](const Box &box) {
    return std::any_of(byTop.lower_bound(box.y - 100),
                       byTop.upper_bound(box.bottom()),
                       [&](auto &card) { return overlap(card.second, box); });
  };
  for (const Box &box : layout.boxes) {
    if (hitsCard(box))
      return "cards overlap";
    if (!overlap(box, layout.bounds))
      return "a card is out of bounds";
    byTop.emplace(box.y, box);
  }
  std::set<std::tuple<int, double, double>> ends;
  for (const Segment &s : layout.segments) {
    if (s.to.y <= s.from.y)
      return "an edge runs upwards";
    if (hitsCard({std::min(s.from.x, s.to.x), s.from.y,
                  std::abs(s.to.x - s.from.x), s.to.y - s.from.y}))
      return "an edge runs through a card";
    ends.emplace(s.outlet, s.to.x, s.to.y);
  }
  std::vector<int> tags(graph.edges.size());
  for (const Stub &stub : layout.stubs) {
    if (hitsCard(stub.room))
      return "a stub covers a card";
    for (int edge : stub.edges)
      ++tags[edge];
  }
  for (size_t i = 0; i < graph.edges.size(); ++i) {
    const Route &route = layout.routes[i];
    if (tags[i] != (route.outlet < 0 ? 2 : 0))
      return "an edge is neither drawn nor a pair of stubs";
    if (route.outlet < 0)
      continue;
    const Edge &edge = graph.edges[i];
    const Outlet &outlet = layout.outlets[route.outlet];
    const Box &reader = layout.boxes[edge.to];
    if (outlet.node != edge.from || outlet.port != edge.port ||
        outlet.at.y != layout.boxes[edge.from].bottom())
      return "an edge starts off its producer";
    if (route.inlet.y != reader.y || route.inlet.x <= reader.x ||
        route.inlet.x >= reader.right() ||
        !ends.contains({route.outlet, route.inlet.x, route.inlet.y}))
      return "an edge ends off its reader";
  }
  return {};
}

int swaps(const Graph &before, const Layout &was, const Graph &after,
          const Layout &is) {
  auto cards = survivors(before, was, after, is);
  int count = 0;
  for (auto &[a0, a1] : cards)
    for (auto &[b0, b1] : cards)
      count += a0.y == b0.y && a1.y == b1.y && a0.x < b0.x && a1.x > b1.x;
  return count;
}

int crossingsOf(const Layout &layout) {
  return countCrossings(layout.segments);
}

int crossingsOfDot(const Graph &graph, const Layout &layout) {
  using std::to_string;
  std::string text = "digraph{nodesep=0.33;node[shape=box,fixedsize=true,label="
                     "\"\"];edge[dir=none];";
  for (size_t i = 0; i < graph.nodes.size(); ++i)
    text += to_string(i) + "[width=" + inches(graph.nodes[i].width) +
            ",height=" + inches(graph.nodes[i].height) + "];";
  for (size_t i = 0; i < graph.edges.size(); ++i)
    if (layout.routes[i].outlet >= 0)
      text += to_string(graph.edges[i].from) + "->" +
              to_string(graph.edges[i].to) + ";";

  std::vector<Segment> segments;
  auto parse = [&] { return agmemread((text + "}").c_str()); };
  withDotLayout(parse, [&](Agraph_t *drawn) {
    int tail = 0;
    for (Agnode_t *node = agfstnode(drawn); node;
         node = agnxtnode(drawn, node), ++tail)
      for (Agedge_t *edge = agfstout(drawn, node); edge;
           edge = agnxtout(drawn, edge)) {
        const bezier &curve = ED_spl(edge)->list[0];
        for (int i = 0; i + 3 < curve.size; i += 3)
          for (int step = 0; step < kChords; ++step)
            segments.push_back({pointOn(curve.list + i, double(step) / kChords),
                                pointOn(curve.list + i, (step + 1.0) / kChords),
                                tail});
      }
  });
  return countCrossings(segments);
}

Stability stabilityOf(const Graph &graph) {
  std::vector<int> operands(graph.nodes.size()), readers = operands, candidates;
  for (const Edge &edge : graph.edges)
    ++operands[edge.to], ++readers[edge.from];
  for (size_t node = 0; node < operands.size(); ++node)
    if (operands[node] == 1 && readers[node] > 0)
      candidates.push_back(node);

  Layout was = *layOut(graph);
  Stability stability{.rewrites = std::min<int>(candidates.size(), kRewrites)};
  for (int i = 0; i < stability.rewrites; ++i) {
    Graph after =
        without(graph, candidates[i * candidates.size() / stability.rewrites]);
    Layout is = *layOut(after, was.memory);
    stability.moved += double(countMoved(survivors(graph, was, after, is))) /
                       stability.rewrites;
    stability.flips += swaps(graph, was, after, is) > 0;
  }
  return stability;
}

QString shortfallOf(const Graph &graph, std::optional<Stability> limit) {
  Layout layout = *layOut(graph);
  int ours = crossingsOf(layout);
  int dots =
      graph.nodes.size() <= kMostForDot ? crossingsOfDot(graph, layout) : -1;
  Stability is = stabilityOf(graph);
  qInfo("%zu cards; crossings %d, dot's %d; moved %.1f; flips %d of %d",
        graph.nodes.size(), ours, dots, is.moved, is.flips, is.rewrites);
  Stability most = limit.value_or(Stability{
      std::max(kMostMoved, kMovedShare * graph.nodes.size()), kMostFlips});
  if (QString fault = faultOf(graph, layout); !fault.isEmpty())
    return fault;
  if (dots >= 0 && ours > 1.2 * dots + 2)
    return "too many crossings";
  if (is.moved > most.moved)
    return "too many cards move";
  return is.flips > most.flips ? "too many rewrites flip cards" : "";
}

} // namespace irscope::test
