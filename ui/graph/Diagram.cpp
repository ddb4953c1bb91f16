#include "ui/graph/Diagram.h"

#include "model/wire/Describe.h"

namespace irscope::graph {
namespace {

/// How many ghosts an edge may be led through.
constexpr size_t kLongestDetour = 64;

constexpr size_t kMostPassedRows = 6;

/// Where the cards of a graph go.
struct Place {
  uint64_t holder = 0;
  const wire::GraphT *region = nullptr;
};

/// One side of a frame.
struct State {
  State(const wire::SnapshotT &snapshot, uint64_t graph)
      : snapshot(snapshot), root(wire::findGraph(snapshot, graph)),
        holders(wire::findHolders(snapshot)) {}

  /// The graphs that are drawn inside an op.
  std::vector<int> graphsIn(int op) const {
    std::vector<int> graphs;
    for (int graph : snapshot.ops[op]->subgraphs)
      if (holders[graph] == op && graph != root)
        graphs.push_back(graph);
    return graphs;
  }

  /// An edge from further out takes the place of such an input.
  bool isPassedOver(const wire::OpT &op) const {
    return op.graph != root && !op.results.empty() &&
           snapshot.values[op.results[0]]->outer >= 0;
  }

  const wire::SnapshotT &snapshot;
  int root;
  std::vector<int> holders;
  /// All that have been visited, at any depth.
  std::vector<uint32_t> ops;
};

class Builder {
public:
  Builder(const FramePtr &frame, uint64_t graph)
      : m_before(*frame->before, graph), m_after(*frame->after, graph),
        m_diff(frame->diff), m_hasDiff(frame->step != frame->beforeStep),
        m_width(commonWidth(frame->input ? *frame->input : *frame->after)),
        m_diagram{frame} {}

  Diagram build(Side side) && {
    m_isMarked = m_hasDiff && side != Side::Plain;
    State &state = side == Side::Before ? m_before : m_after;
    // Enough for any graph: pages that stay unused cost nothing.
    size_t most =
        state.snapshot.ops.size() +
        (side == Side::Overlay ? std::ranges::count(m_diff.after, -1) : 0);
    m_diagram.cards.reserve(most);
    m_diagram.cardOf.reserve(most);
    m_diagram.edges.reserve(2 * most);
    m_diagram.wires.reserve(2 * most);
    if (state.root >= 0)
      addGraph(state, state.root, {});
    connect(state);
    if (m_hasDiff && side == Side::Overlay && m_before.root >= 0) {
      addGhosts(m_before.root, {}, true);
      size_t liveEdges = m_diagram.edges.size();
      connect(m_before, true);
      dropBypasses(liveEdges);
    }
    return std::move(m_diagram);
  }

private:
  Card &add(Card card, Change change, Place place) {
    card.change = change;
    card.holder = place.holder;
    card.region = place.region;
    return m_diagram.cards[m_diagram.add(std::move(card))];
  }

  /// Makes the card the head of a box, in which these graphs have their place.
  static void open(Card &card, const wire::SnapshotT &snapshot,
                   const std::vector<int> &graphs) {
    card.body = Card::Open;
    for (int graph : graphs)
      std::erase_if(card.rows, [&](const Row &row) {
        return row.graph == snapshot.graphs[graph]->id;
      });
    card.fit(card.box.width());
  }

  static Place placeIn(const State &state, const wire::OpT &op, int graph) {
    return {op.id, op.subgraphs.size() > 1 ? state.snapshot.graphs[graph].get()
                                           : nullptr};
  }

  Change changeOf(const State &state, int op) const {
    if (!m_isMarked)
      return Change::None;
    if (&state == &m_after)
      return m_diff.change[op];
    return m_diff.after[op] < 0 ? Change::Removed
                                : m_diff.change[m_diff.after[op]];
  }

  void addOp(State &state, int index, Place place) {
    const wire::OpT &op = *state.snapshot.ops[index];
    state.ops.push_back(index);
    Card &card = add(makeCard(state.snapshot, index, m_width),
                     changeOf(state, index), place);
    if (card.change == Change::Changed && &state == &m_after)
      markParts(card, m_before.snapshot, m_diff.before[index]);
    std::vector<int> graphs = state.graphsIn(index);
    if (card.isBlock || !graphs.empty())
      open(card, state.snapshot, graphs);
    for (int graph : graphs)
      addGraph(state, graph, placeIn(state, op, graph));
  }

  void addGraph(State &state, int index, Place place) {
    const wire::SnapshotT &snapshot = state.snapshot;
    const wire::GraphT &graph = *snapshot.graphs[index];
    m_places[graph.id] = {place, &graph};
    for (uint32_t block : graph.blocks)
      addOp(state, block, place);
    for (uint32_t each : graph.ops) {
      const wire::OpT &op = *snapshot.ops[each];
      if (state.isPassedOver(op))
        continue;
      if (graph.blocks.empty())
        addOp(state, each, place);
      else if (uint32_t block = graph.blocks[op.block]; block != each)
        addOp(state, each, {snapshot.ops[block]->id});
    }
    if (!graph.blocks.empty())
      addJumps(snapshot, graph);
  }

  /// The edges between blocks, and on each block argument what it is passed.
  void addJumps(const wire::SnapshotT &snapshot, const wire::GraphT &graph) {
    std::vector<std::vector<int>> arguments(graph.blocks.size());
    std::vector<int> arrivals(graph.blocks.size());
    for (uint32_t index : graph.ops) {
      const wire::OpT &op = *snapshot.ops[index];
      if (wire::kindOf(snapshot, op).name == "block argument")
        arguments[op.block].push_back(cardOf(snapshot, index));
      int from = cardOf(snapshot, graph.blocks[op.block]), port = 0;
      for (const auto &jump : op.successors) {
        m_diagram.connect({from, port++,
                           cardOf(snapshot, graph.blocks[jump->block]),
                           arrivals[jump->block]++},
                          {.snapshot = &snapshot, .jump = jump.get()});
        const std::vector<int> &cards = arguments[jump->block];
        for (size_t i = 0; i < std::min(cards.size(), jump->passed.size()); ++i)
          addPassed(m_diagram.cards[cards[i]], m_diagram.cards[from].title,
                    valueText(snapshot, jump->passed[i]));
      }
    }
  }

  static void addPassed(Card &argument, const QString &block,
                        const QString &value) {
    if (argument.rows.empty())
      argument.title = std::exchange(argument.label, {});
    if (argument.rows.size() < kMostPassedRows)
      argument.addRow({"from " + block, value});
    else
      argument.rows.back() = {"from others", "…"};
  }

  /// The card of an op of either side, or -1.
  int cardOf(const wire::SnapshotT &snapshot, int op) const {
    if (op < 0)
      return -1;
    auto found = m_diagram.cardOf.find(snapshot.ops[op]->id);
    return found == m_diagram.cardOf.end() ? -1 : found->second;
  }

  bool isGhost(int card) const {
    return card >= 0 && m_diagram.cards[card].isGhost;
  }

  /// With `ghostly`, only the edges that touch a ghost.
  void connect(const State &state, bool ghostly = false) {
    const wire::SnapshotT &snapshot = state.snapshot;
    for (uint32_t index : state.ops) {
      const wire::OpT &op = *snapshot.ops[index];
      int to = cardOf(snapshot, index);
      if (to < 0)
        continue;
      int slots = op.operands.size();
      if (m_diagram.cards[to].body == Card::Open)
        slots -= op.captured;
      for (int slot = 0; slot < slots; ++slot) {
        uint32_t operand =
            wire::originOf(snapshot, op.operands[slot], state.root);
        const wire::ValueT &value = *snapshot.values[operand];
        if (value.kind != wire::ValueKind::Computed)
          continue;
        int from = cardOf(snapshot, value.producer);
        if (from < 0 || (ghostly && !isGhost(from) && !isGhost(to)))
          continue;
        m_diagram.connect({from, int(value.port), to, slot},
                          {&snapshot, operand, ghostly});
      }
    }
  }

  bool losesOps(int graph) const {
    return std::ranges::any_of(
        m_before.snapshot.graphs[graph]->ops, [&](uint32_t op) {
          return m_diff.after[op] < 0 &&
                 m_before.snapshot.ops[op]->position >= 0;
        });
  }

  /// A ghost stays in its region, if that is still there or is a ghost's; else
  /// it goes where the region was. Without `isShown`, the region has no box.
  void addGhosts(int index, Place place, bool isShown) {
    const wire::SnapshotT &before = m_before.snapshot;
    const wire::GraphT &graph = *before.graphs[index], *now = nullptr;
    if (auto live = m_places.find(graph.id); live != m_places.end()) {
      std::tie(place, now) = live->second;
      isShown = true;
    }
    for (uint32_t each : graph.ops) {
      const wire::OpT &op = *before.ops[each];
      if (m_before.isPassedOver(op) ||
          (!graph.blocks.empty() && graph.blocks[op.block] == each))
        continue;
      m_before.ops.push_back(each);
      Place own = place;
      if (now && !now->blocks.empty())
        own = {
            m_after.snapshot
                .ops[now->blocks[op.block < now->blocks.size() ? op.block : 0]]
                ->id};
      std::vector<int> graphs = m_before.graphsIn(each);
      bool isBox = false;
      if (m_diff.after[each] < 0 && (isShown || op.position >= 0)) {
        Card &card =
            add(makeCard(before, each, m_width, true), Change::Removed, own);
        isBox = std::ranges::any_of(graphs, [&](int inner) {
          return !m_places.contains(before.graphs[inner]->id) &&
                 losesOps(inner);
        });
        if (isBox)
          open(card, before, graphs);
      }
      for (int inner : graphs)
        addGhosts(inner, isBox ? placeIn(m_before, op, inner) : own, isBox);
    }
  }

  /// An edge that now skips some ghosts is drawn through them instead, so that
  /// they stay in line: the last ghost's edge carries its tensor.
  void dropBypasses(size_t liveEdges) {
    auto &edges = m_diagram.edges;
    auto &wires = m_diagram.wires;
    std::vector<std::vector<int>> into(m_diagram.cards.size());
    for (size_t edge = liveEdges; edge < edges.size(); ++edge)
      into[edges[edge].to].push_back(edge);
    auto leadsFrom = [&](const layout::Edge &source, int last) {
      std::vector<int> open{last};
      for (size_t i = 0; i < open.size() && i < kLongestDetour; ++i) {
        const layout::Edge &edge = edges[open[i]];
        if (edge.from == source.from && edge.port == source.port)
          return true;
        if (isGhost(edge.from))
          for (int next : into[edge.from] | std::views::take(kLongestDetour))
            open.push_back(next);
      }
      return false;
    };

    std::vector<bool> dropped(edges.size());
    for (size_t edge = 0; edge < liveEdges; ++edge) {
      const auto &candidates = into[edges[edge].to];
      auto last =
          std::ranges::lower_bound(candidates, edges[edge].slot, {},
                                   [&](int e) { return edges[e].slot; });
      // A lowering may have given the operand another place.
      if (candidates.size() == 1)
        last = candidates.begin();
      if (last != candidates.end() && !wires[edge].jump &&
          wires[*last].isGhost && leadsFrom(edges[edge], *last)) {
        wires[*last] = wires[edge];
        dropped[edge] = true;
      }
    }
    size_t kept = 0;
    for (size_t edge = 0; edge < edges.size(); ++edge)
      if (!dropped[edge])
        edges[kept] = edges[edge], wires[kept++] = wires[edge];
    edges.resize(kept);
    wires.resize(kept);
  }

  State m_before, m_after;
  const Diff &m_diff;
  bool m_hasDiff, m_isMarked = false;
  /// By id, the graphs that have been added.
  std::unordered_map<uint64_t, std::pair<Place, const wire::GraphT *>> m_places;
  /// From the input, so that it holds for the whole timeline.
  double m_width;
  Diagram m_diagram;
};

} // namespace

wire::Port Wire::port() const {
  if (jump)
    return {};
  const wire::ValueT &tensor = *snapshot->values[value];
  return {snapshot->ops[tensor.producer]->id, tensor.port, true};
}

QRectF Enclosure::titleBox(const QRectF &sight) const {
  QSizeF size(std::min(textWidth(Face::Strong, title) + 20, box.width() - 12),
              kRowHeight);
  QRectF room = box.adjusted(6, 2, -6 - size.width(), -2 - size.height());
  return {{std::min(std::max(room.left(), sight.left() + 6), room.right()),
           std::min(std::max(room.top(), sight.top() + 4 + depth * kRowHeight),
                    room.bottom())},
          size};
}

int Diagram::add(Card card) {
  for (const Card &op : card.ops()) {
    cardOf[op.id] = cards.size();
    for (uint64_t inside : op.hidden)
      cardOf[inside] = cards.size();
  }
  if (card.group)
    cardOf[card.id] = cards.size();
  cards.push_back(std::move(card));
  return cards.size() - 1;
}

void Diagram::connect(const layout::Edge &edge, const Wire &wire) {
  edges.push_back(edge);
  wires.push_back(wire);
}

const Card *Diagram::shown(uint64_t op) const {
  const Card *card = find(op);
  return card && card->id == op ? card : nullptr;
}

const Card *Diagram::find(uint64_t op) const {
  auto found = cardOf.find(op);
  return found == cardOf.end() ? nullptr : &cards[found->second];
}

int Diagram::holderOf(const Card &card) const {
  return card.holder ? cardOf.at(card.holder) : -1;
}

bool showsOneRewrite(const Frame &frame) {
  return frame.step.rewrite() && frame.comparison == Comparison::StepBefore;
}

Diagram makeDiagram(const FramePtr &frame, uint64_t graph, Side side) {
  return Builder(frame, graph).build(side);
}

} // namespace irscope::graph
