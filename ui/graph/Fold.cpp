#include "ui/graph/Fold.h"

#include "model/Hash.h"
#include "ui/graph/Close.h"
#include "ui/graph/GroupCard.h"

#include <unordered_set>

namespace irscope::graph {
namespace {

using layout::Part;

/// More tensors than this between a group and another card are one edge.
constexpr size_t kMostParallel = 3;

/// For each card, the outermost box around it, or else itself. That stands for
/// it in the outline.
std::vector<int> outermostOf(const Diagram &diagram) {
  std::vector<int> outermost;
  for (const Card &card : diagram.cards)
    outermost.push_back(card.holder ? outermost[diagram.holderOf(card)]
                                    : int(outermost.size()));
  return outermost;
}

layout::Outline outlineOf(const Diagram &diagram,
                          const std::vector<int> &outermost) {
  std::vector<layout::Member> members;
  for (const Card &card : diagram.cards)
    members.push_back({card.id,
                       Hash()
                           .add(qHash(card.title))
                           .add(card.op->activation)
                           .add(card.isGhost),
                       card.op->name, card.isBoundary() || card.holder != 0});
  std::vector<layout::Edge> edges;
  for (auto [from, port, to, slot] : diagram.edges)
    if (from == to || outermost[from] != outermost[to])
      edges.push_back({outermost[from], port, outermost[to], slot});
  return layout::makeOutline(members, edges);
}

class Folder {
public:
  Folder(Diagram whole, Folding &folding)
      : m_whole(std::move(whole)), m_folding(folding),
        m_outermost(outermostOf(m_whole)),
        m_outline(outlineOf(m_whole, m_outermost)),
        m_place(m_whole.cards.size(), -1), m_holder(m_place),
        m_folded{m_whole.frame} {
    for (size_t place = 0; place < m_outline.order.size(); ++place)
      m_place[m_outline.order[place]] = place;
    for (int card = 0; card < m_outermost.size(); ++card)
      if (m_outermost[card] != card)
        m_inside[m_outermost[card]].push_back(card);
  }

  Diagram run(uint64_t subject) && {
    for (uint64_t op : opsToShow(m_whole, m_folding, subject))
      openForNow(op);
    for (const Folding::Edit &edit : std::exchange(m_folding.edits, {}))
      apply(edit);

    m_folded.cardOf.reserve(m_whole.cardOf.size());
    addBoundary(wire::Family::Input);
    for (const Part &part : m_outline.parts)
      add(part);
    addBoundary(wire::Family::Output);
    addEdges();
    return std::move(m_folded);
  }

private:
  /// From the outermost part that holds the op, to the op.
  std::vector<const Part *> wayTo(uint64_t op) const {
    auto card = m_whole.cardOf.find(op);
    int place =
        card == m_whole.cardOf.end() ? -1 : m_place[m_outermost[card->second]];
    std::vector<const Part *> way;
    for (const auto *level = &m_outline.parts; place >= 0 && !level->empty();
         level = &way.back()->children)
      way.push_back(&*std::ranges::upper_bound(*level, place, {}, &Part::end));
    return way;
  }

  bool isOpen(const Part &part) const {
    if (m_openForNow.contains(part.key))
      return true;
    auto choice = m_folding.isOpen.find(part.key);
    return choice == m_folding.isOpen.end() ? !m_folding.collapsed
                                            : choice->second;
  }

  void openForNow(uint64_t op) {
    for (const Part *part : wayTo(op))
      m_openForNow.insert(part->key);
  }

  void setOpen(const Part &part, bool open, bool deep = false) {
    m_folding.isOpen[part.key] = open;
    if (deep)
      for (const Part &child : part.children)
        setOpen(child, open, true);
  }

  void apply(const Folding::Edit &edit) {
    std::vector<const Part *> way = wayTo(edit.op);
    // A repeat is neither open nor closed: its turns are.
    auto holder = std::ranges::find_if(way, [&](const Part *part) {
      return part->kind != Part::Repeat && !isOpen(*part);
    });
    if (edit.kind == Folding::Edit::Reveal)
      for (const Part *part : way)
        setOpen(*part, true);
    else if (auto named = std::ranges::find(way, edit.group, &Part::key);
             edit.kind == Folding::Edit::Collapse)
      closeInnermost({way.begin(), named == way.end() ? holder : named + 1});
    else if (holder != way.end())
      setOpen(**holder, true, edit.kind == Folding::Edit::ExpandFully);
  }

  void closeInnermost(std::span<const Part *> way) {
    for (uint64_t key : std::exchange(m_openForNow, {}))
      m_folding.isOpen[key] = true;
    m_folding.showsRewrite = false;
    m_folding.kept = 0;
    for (const Part *part : way | std::views::reverse) {
      if (part->kind == Part::Op)
        continue;
      if (part->kind != Part::Repeat)
        return setOpen(*part, false);
      if (std::ranges::none_of(part->children,
                               [&](const Part &turn) { return isOpen(turn); }))
        continue;
      for (const Part &turn : part->children)
        setOpen(turn, false);
      return;
    }
  }

  void addOp(int card) {
    m_holder[card] = m_folded.add(std::move(m_whole.cards[card]));
    for (int inner : insideOf(card))
      addOp(inner);
  }

  std::span<const int> insideOf(int card) const {
    auto found = m_inside.find(card);
    return found == m_inside.end() ? std::span<const int>() : found->second;
  }

  void addBoundary(wire::Family family) {
    for (size_t card = 0; card < m_place.size(); ++card)
      if (m_place[card] < 0 && m_outermost[card] == card &&
          m_whole.cards[card].family == family)
        addOp(card);
  }

  void addClosed(std::span<const Part> turns) {
    std::vector<Card> members;
    members.reserve(turns.back().end - turns.front().begin);
    for (int place = turns.front().begin; place < turns.back().end; ++place) {
      int card = m_outline.order[place];
      m_holder[card] = m_folded.cards.size();
      members.push_back(std::move(m_whole.cards[card]));
      for (int inner : insideOf(card)) {
        m_holder[inner] = m_holder[card];
        hide(members.back(), m_whole.cards[inner]);
      }
    }
    m_folded.add(makeGroupCard(turns, std::move(members)));
  }

  void add(const Part &part) {
    if (part.kind == Part::Op)
      return addOp(m_outline.order[part.begin]);
    if (part.kind == Part::Repeat)
      return addRepeat(part.children);
    if (!isOpen(part))
      return addClosed({&part, 1});
    int first = m_folded.cards.size();
    ++m_depth;
    for (const Part &child : part.children)
      add(child);
    --m_depth;
    if (m_folding.collapsed)
      m_folded.enclosures.push_back({part.key,
                                     titleOf(part),
                                     first,
                                     int(m_folded.cards.size()),
                                     {},
                                     m_depth});
  }

  /// Closed turns that follow each other are one card.
  void addRepeat(std::span<const Part> turns) {
    for (auto turn = turns.begin(); turn != turns.end();) {
      auto end = std::find_if(turn, turns.end(),
                              [&](const Part &each) { return isOpen(each); });
      if (end - turn > 1)
        addClosed({std::exchange(turn, end), end});
      else
        add(*turn++);
    }
  }

  void addEdges() {
    // For each pair of cards with a group among them, one edge for each tensor.
    std::map<std::pair<int, int>, std::map<std::pair<int, int>, int>> bundles;
    for (size_t i = 0; i < m_whole.edges.size(); ++i) {
      const layout::Edge &edge = m_whole.edges[i];
      int from = m_holder[edge.from], to = m_holder[edge.to];
      if (!m_folded.cards[from].group && !m_folded.cards[to].group) {
        m_folded.connect({from, edge.port, to, edge.slot}, m_whole.wires[i]);
      } else if (from != to) {
        auto [kept, isNew] =
            bundles[{from, to}].emplace(std::pair(edge.from, edge.port), i);
        if (m_whole.wires[kept->second].isGhost)
          kept->second = i;
      }
    }
    std::vector<std::map<std::pair<int, int>, int>> ports(
        m_folded.cards.size());
    for (const auto &[ends, tensors] : bundles)
      for (auto [tensor, index] : tensors) {
        auto [from, to] = ends;
        layout::Edge edge = m_whole.edges[index];
        if (m_folded.cards[from].group)
          edge.port =
              ports[from].emplace(tensor, ports[from].size()).first->second;
        Wire wire = m_whole.wires[index];
        if (tensors.size() > kMostParallel)
          wire.count = tensors.size();
        m_folded.connect({from, edge.port, to, edge.slot}, wire);
        if (wire.count > 1)
          break;
      }
  }

  Diagram m_whole;
  Folding &m_folding;
  std::vector<int> m_outermost;
  std::unordered_map<int, std::vector<int>> m_inside;
  layout::Outline m_outline;
  /// For each card of the whole: its place in the outline, and its new card.
  std::vector<int> m_place, m_holder;
  std::unordered_set<uint64_t> m_openForNow;
  Diagram m_folded;
  int m_depth = 0;
};

} // namespace

bool Folding::hidesNothing() const {
  return !collapsed &&
         std::ranges::count(edits, Edit::Collapse, &Edit::kind) == 0 &&
         std::ranges::all_of(isOpen | std::views::values, std::identity());
}

void fold(Diagram &diagram, Folding &folding, uint64_t subject) {
  closeBoxes(diagram, folding, subject);
  if (folding.hidesNothing())
    folding.edits.clear();
  else
    diagram = Folder(std::move(diagram), folding).run(subject);
}

} // namespace irscope::graph
