#include "model/layout/Nests.h"

#include "model/layout/Grid.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace irscope::layout {
namespace {

/// Between a nest's border and what it holds.
constexpr double kSide = 14, kTop = 10, kBottom = 8;
constexpr double kDoorWidth = 2, kTurnWidth = 32;
/// No gap between rows is less.
constexpr double kTurnGap = 16;
/// A graph of values with more back edges than this has stubs for them.
constexpr size_t kMostLoops = 12;

/// What a node of a level stands for.
struct Role {
  enum Kind {
    /// One of the whole graph's, or a nest, or both.
    Plain,
    /// Where a value comes in through the top.
    Door,
    Tag,
    /// Where a loop turns, above its start and below its end.
    UpperTurn,
    LowerTurn
  };
  Kind kind = Plain;
  int node = -1, nest = -1;
};

/// What an edge of a level stands for.
struct Leg {
  /// The whole graph's edges that run along it, all from one result.
  std::vector<int> edges;
  /// The door at which it goes on, inside the nest that it leads to; or -1.
  int door = -1;
  /// It ends where its one edge does.
  bool arrives = false;
};

/// What lies directly in one nest, or in none.
struct Level {
  Graph graph;
  std::vector<Role> roles;
  std::vector<Leg> legs;
  /// The door or tag of each result from outside, and the leg to each door of
  /// the nests in it.
  std::map<std::pair<int, int>, int> entries, legsToDoors;
  /// Its nest's node in the level around it.
  int place = -1;
  Layout layout;
  /// Of the layout's origin: from the corner of its nest, and in the end from
  /// the whole graph's origin.
  Point offset;

  int add(const Node &node, Role role) {
    graph.nodes.push_back(node);
    roles.push_back(role);
    return roles.size() - 1;
  }
  void connect(const Edge &edge, Leg leg, std::optional<double> inlet = {}) {
    graph.edges.push_back(edge);
    graph.inlets.push_back(inlet);
    legs.push_back(std::move(leg));
  }
};

class Nester {
public:
  Nester(const Graph &graph, const Nesting &nesting)
      : m_graph(graph), m_nesting(nesting), m_nests(nesting.nests),
        m_levels(m_nests.size() + 1) {}

  std::optional<Layout> run(const Memory &previous,
                            const std::stop_token &stop) && {
    m_whole.memory.centres.reserve(2 * m_graph.nodes.size());
    m_whole.memory.trunk.reserve(m_graph.nodes.size());
    addNodes();
    for (int edge = 0; edge < m_graph.edges.size(); ++edge)
      lead(edge);
    for (int nest = int(m_nests.size()) - 1; nest >= -1; --nest) {
      Level &level = levelOf(nest);
      fixInlets(level);
      addLoops(level);
      std::optional<Layout> layout = layOut(level.graph, previous, stop);
      if (!layout)
        return std::nullopt;
      level.layout = std::move(*layout);
      remember(std::exchange(level.layout.memory, {}));
      if (nest >= 0)
        sizeNest(nest);
    }
    m_whole.boxes.resize(m_graph.nodes.size());
    m_whole.routes.resize(m_graph.edges.size());
    m_whole.nests.resize(m_nests.size());
    m_whole.bounds = levelOf(-1).layout.bounds;
    for (Level &level : m_levels) {
      copyNodes(level);
      copyEdges(level);
      level = {};
    }
    return std::move(m_whole);
  }

private:
  Level &levelOf(int nest) { return m_levels[nest + 1]; }

  /// The outermost level comes last, and it is its nodes that count.
  void remember(Memory memory) {
    m_whole.memory.nodeCount = memory.nodeCount;
    m_whole.memory.centres.merge(memory.centres);
    m_whole.memory.trunk.merge(memory.trunk);
    m_whole.memory.pieces.merge(memory.pieces);
  }

  void addNodes() {
    for (int node = 0; node < m_graph.nodes.size(); ++node)
      m_local.push_back(levelOf(m_nesting.nestOf[node])
                            .add(m_graph.nodes[node], {.node = node}));
    for (int index = 0; index < m_nests.size(); ++index) {
      const Nest &nest = m_nests[index];
      Level &around = levelOf(nest.parent);
      int place = nest.head >= 0 ? m_local[nest.head]
                                 : around.add({.id = nest.id,
                                               .width = nest.titleWidth,
                                               .height = nest.titleHeight,
                                               .pin = Pin::Abreast},
                                              {});
      levelOf(index).place = place;
      around.roles[place].nest = index;
      around.graph.nodes[place].isNest = true;
    }
  }

  bool holds(int outer, int nest) const {
    while (nest > outer)
      nest = m_nests[nest].parent;
    return nest == outer;
  }

  int entryFor(int nest, const Edge &edge, bool isTag) {
    Level &level = levelOf(nest);
    auto [entry, isNew] = level.entries.try_emplace({edge.from, edge.port});
    if (isNew) {
      Node node{mix(mix(nest < 0 ? 1 : m_nests[nest].id, edge.port),
                    m_graph.nodes[edge.from].id),
                isTag ? m_nesting.tagWidths[edge.from] : kDoorWidth,
                isTag ? kTagHeight : 0};
      node.pin = isTag ? Pin::Low : Pin::Top;
      entry->second = level.add(node, {isTag ? Role::Tag : Role::Door});
    }
    return entry->second;
  }

  /// From the edge's end outwards, one leg in each level.
  void lead(int index) {
    const Edge &edge = m_graph.edges[index];
    int home = m_nesting.nestOf[edge.from], nest = m_nesting.nestOf[edge.to];
    if (edge.port == kOrderOnly && nest != home)
      return;
    bool isReachable = holds(home, nest);
    for (int to = m_local[edge.to], door = -1;; nest = m_nests[nest].parent) {
      Level &level = levelOf(nest);
      bool isTag = nest != home && (!isReachable || m_nests[nest].isSealed);
      int from =
          nest == home ? m_local[edge.from] : entryFor(nest, edge, isTag);
      int leg = level.legs.size();
      if (door >= 0)
        leg = level.legsToDoors.try_emplace({to, door}, leg).first->second;
      if (leg == level.legs.size())
        level.connect({from, nest == home ? edge.port : 0, to, edge.slot},
                      {{}, door, door < 0});
      level.legs[leg].edges.push_back(index);
      if (nest == home || isTag)
        return;
      to = level.place;
      door = from;
    }
  }

  void fixInlets(Level &level) {
    for (size_t leg = 0; leg < level.legs.size(); ++leg)
      if (int door = level.legs[leg].door; door >= 0) {
        int to = level.graph.edges[leg].to;
        const Level &inner = levelOf(level.roles[to].nest);
        level.graph.inlets[leg] = inner.offset.x +
                                  inner.layout.boxes[door].centre() -
                                  level.graph.nodes[to].width / 2;
      }
  }

  /// A back edge becomes three that lead down: from its start to a turn, and
  /// from another turn to its end and to the first.
  void addLoops(Level &level) {
    std::vector<bool> isBack = findBackEdges(level.graph);
    bool isCrowded = std::ranges::count(isBack, true) > kMostLoops;
    for (size_t index = 0; index < isBack.size(); ++index) {
      Edge edge = level.graph.edges[index];
      if (!isBack[index] || edge.port == kOrderOnly)
        continue;
      int nest = level.roles[edge.to].nest;
      if (isCrowded && (nest < 0 || !m_nests[nest].isSealed))
        continue;
      uint64_t id = mix(mix(level.graph.nodes[edge.from].id, edge.port),
                        mix(level.graph.nodes[edge.to].id, edge.slot));
      int upper = level.add({.id = id, .width = kTurnWidth, .pin = Pin::Low},
                            {Role::UpperTurn});
      int lower = level.add({mix(id, 1), kTurnWidth}, {Role::LowerTurn});
      level.graph.edges[index] = {upper, 0, edge.to, edge.slot};
      Leg passing{level.legs[index].edges};
      level.connect({edge.from, edge.port, lower, 0}, passing);
      level.connect({upper, 1, lower, 1}, passing);
    }
  }

  void sizeNest(int nest) {
    Level &level = levelOf(nest);
    Node &node = levelOf(m_nests[nest].parent).graph.nodes[level.place];
    const Box &bounds = level.layout.bounds;
    node.width = std::max(node.width, bounds.width + 2 * kSide);
    level.offset = {node.width / 2 - bounds.centre(),
                    node.height + kTop - bounds.y};
    node.height += kTop + bounds.height + kBottom;
  }

  template <class Shape> static Shape moved(Shape shape, Point by) {
    shape.x += by.x;
    shape.y += by.y;
    return shape;
  }

  void copyNodes(const Level &level) {
    for (size_t local = 0; local < level.roles.size(); ++local) {
      auto [kind, node, nest] = level.roles[local];
      Box box = moved(level.layout.boxes[local], level.offset);
      if (nest >= 0) {
        m_whole.nests[nest] = box;
        levelOf(nest).offset = moved(levelOf(nest).offset, {box.x, box.y});
      }
      if (node >= 0) {
        box.height = m_graph.nodes[node].height;
        m_whole.boxes[node] = box;
      }
    }
  }

  void addSegment(const Leg &leg, Segment segment, bool isShared = false) {
    const Edge &edge = m_graph.edges[leg.edges[0]];
    auto [outlet, isNew] =
        m_outlets.try_emplace({edge.from, edge.port}, m_whole.outlets.size());
    if (isNew)
      m_whole.outlets.push_back({edge.from, edge.port, segment.from});
    segment.outlet = outlet->second;
    segment.edge = isShared || leg.edges.size() > 1 ? -1 : leg.edges[0];
    m_whole.segments.push_back(segment);
  }

  void copyEdges(const Level &level) {
    const Layout &layout = level.layout;
    std::vector<int> legOfOutlet(layout.outlets.size());
    for (size_t leg = 0; leg < layout.routes.size(); ++leg)
      if (int outlet = layout.routes[leg].outlet; outlet >= 0)
        legOfOutlet[outlet] = leg;
    std::map<int, Point> turns;
    for (Segment segment : layout.segments) {
      int leg = segment.edge < 0 ? legOfOutlet[segment.outlet] : segment.edge;
      if (segment.edge < 0 || cutAtTurns(level, segment, turns))
        addSegment(level.legs[leg],
                   {moved(segment.from, level.offset),
                    moved(segment.to, level.offset)},
                   segment.edge < 0);
    }
    std::map<int, Stub> tags;
    for (size_t leg = 0; leg < level.legs.size(); ++leg) {
      if (layout.routes[leg].outlet >= 0)
        finishLeg(level, leg);
      if (int from = level.graph.edges[leg].from;
          level.roles[from].kind == Role::Tag) {
        tags[from].room = moved(layout.boxes[from], level.offset);
        std::ranges::copy(level.legs[leg].edges,
                          std::back_inserter(tags[from].edges));
      }
    }
    for (Stub &tag : tags | std::views::values) {
      tag.incoming = true;
      addStub(std::move(tag));
    }
    for (const Stub &stub : layout.stubs) {
      Stub whole{0,
                 stub.incoming,
                 {},
                 moved(stub.room, level.offset),
                 moved(stub.from, level.offset),
                 moved(stub.to, level.offset)};
      for (int leg : stub.edges)
        std::ranges::copy(level.legs[leg].edges,
                          std::back_inserter(whole.edges));
      addStub(std::move(whole));
    }
  }

  void addStub(Stub stub) {
    const Edge &first = m_graph.edges[stub.edges[0]];
    stub.node = stub.incoming ? first.to : first.from;
    m_whole.stubs.push_back(std::move(stub));
  }

  /// Joins a drawn leg to the next.
  void finishLeg(const Level &level, int index) {
    const Leg &leg = level.legs[index];
    const Edge &edge = level.graph.edges[index];
    const Route &route = level.layout.routes[index];
    Point start = moved(level.layout.outlets[route.outlet].at, level.offset);
    Point end = moved(route.inlet, level.offset);
    const Edge &first = m_graph.edges[leg.edges[0]];
    int outlet = m_outlets.at({first.from, first.port});
    for (int each : leg.edges)
      m_whole.routes[each].outlet = outlet;
    if (level.roles[edge.from].node == first.from)
      m_whole.outlets[outlet].at = start;
    if (leg.arrives)
      m_whole.routes[leg.edges[0]] = {outlet, end, route.outOfOrder};
    if (leg.door >= 0)
      addSegment(leg,
                 {end, {end.x, levelOf(level.roles[edge.to].nest).offset.y}});
  }

  /// A loop turns in the gap beside the node that keeps room for that, so its
  /// legs end there. `turns` holds the first end of each. False when nothing is
  /// left of the segment.
  bool cutAtTurns(const Level &level, Segment &segment,
                  std::map<int, Point> &turns) {
    const Edge &edge = level.graph.edges[segment.edge];
    auto turnAt = [&](int node, Point at, double bulge) {
      at = moved(at, level.offset);
      if (auto [other, isNew] = turns.try_emplace(node, at); !isNew)
        addSegment(level.legs[segment.edge],
                   {.from = other->second, .to = at, .bulge = bulge});
    };
    if (double y = level.layout.boxes[edge.from].bottom() + kTurnGap;
        level.roles[edge.from].kind == Role::UpperTurn && segment.from.y < y) {
      if (segment.to.y < y)
        return false;
      segment.from = {segment.to.x, y};
      turnAt(edge.from, segment.from, -kTurnGap / 2);
    }
    if (double y = level.layout.boxes[edge.to].y - kTurnGap;
        level.roles[edge.to].kind == Role::LowerTurn && segment.to.y > y) {
      if (segment.from.y > y)
        return false;
      segment.to = {segment.from.x, y};
      turnAt(edge.to, segment.to, kTurnGap / 2);
    }
    return true;
  }

  const Graph &m_graph;
  const Nesting &m_nesting;
  const std::vector<Nest> &m_nests;
  /// That of no nest comes first.
  std::vector<Level> m_levels;
  /// For each node, its place in its level.
  std::vector<int> m_local;
  /// By node and port.
  std::map<std::pair<int, int>, int> m_outlets;
  Layout m_whole;
};

} // namespace

std::optional<Layout> layOutNested(const Graph &graph, const Nesting &nesting,
                                   const Memory &previous,
                                   const std::stop_token &stop) {
  return Nester(graph, nesting).run(previous, stop);
}

} // namespace irscope::layout
