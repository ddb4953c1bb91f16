#include "ui/graph/Close.h"

#include "ui/graph/GroupCard.h"
#include "ui/style/TextLine.h"

#include <set>

namespace irscope::graph {
namespace {

constexpr size_t kMostRevealed = 8;
/// An op starts closed this deep, or with more cards of its own. Each op around
/// it counts 1, or more if that holds many.
constexpr int kDeepestOpen = 6, kDepthOfLarge = 2;
constexpr size_t kLargestOpen = 200, kLargeBody = 60;

bool isMarked(const Card &card) { return card.change != Change::None; }

int depthWithin(const Card &card) {
  size_t ops = 0;
  for (uint32_t graph : card.op->subgraphs)
    ops += card.snapshot->graphs[graph]->opCount;
  return card.isBlock ? 0 : ops > kLargeBody ? kDepthOfLarge : 1;
}

bool startsOpen(const Card &card, int depth) {
  size_t cards = 0;
  for (uint32_t graph : card.op->subgraphs)
    cards += card.snapshot->graphs[graph]->ops.size();
  return depth < kDeepestOpen && cards <= kLargestOpen;
}

/// The cards of the boxes that are around any of these ops.
std::set<int> waysTo(const Diagram &diagram, const std::vector<uint64_t> &ops) {
  std::set<int> boxes;
  for (uint64_t op : ops)
    for (const Card *card = diagram.find(op); card && card->holder;
         card = diagram.find(card->holder))
      boxes.insert(diagram.holderOf(*card));
  return boxes;
}

/// For each card, the outermost closed box that it is in or heads, or -1.
std::vector<int> findClosed(const Diagram &diagram, Folding &folding,
                            uint64_t subject) {
  for (const Folding::Edit &edit : folding.edits)
    if (edit.kind == Folding::Edit::Reveal)
      for (int box : waysTo(diagram, {edit.op})) {
        Folding::Box &choice = folding.boxes[diagram.cards[box].id];
        choice = std::max(choice, Folding::Open);
      }
  std::vector<uint64_t> shown = opsToShow(diagram, folding, subject);
  // A pass that changes little is shown like a rewrite.
  if (folding.showsRewrite && !folding.collapsed &&
      std::ranges::count_if(diagram.cards, isMarked) <= kMostRevealed)
    for (const Card &card : diagram.cards | std::views::filter(isMarked))
      shown.push_back(card.id);
  std::set<int> openForNow = waysTo(diagram, shown);

  size_t count = diagram.cards.size();
  std::vector<int> closed(count, -1), depth(count);
  std::vector<bool> opensAll(count, folding.opensEveryBox);
  for (size_t index = 0; index < count; ++index) {
    const Card &card = diagram.cards[index];
    if (int holder = diagram.holderOf(card); holder >= 0) {
      closed[index] = closed[holder];
      opensAll[index] = opensAll[holder];
      depth[index] = depth[holder] + depthWithin(diagram.cards[holder]);
    }
    if (card.body != Card::Open || closed[index] >= 0)
      continue;
    bool isOpen = opensAll[index] || card.isBlock ||
                  (!folding.collapsed && startsOpen(card, depth[index]));
    if (auto choice = folding.boxes.find(card.id);
        choice != folding.boxes.end()) {
      isOpen = choice->second != Folding::Closed;
      opensAll[index] = opensAll[index] || choice->second == Folding::OpenFully;
    }
    if (!isOpen && !openForNow.contains(index))
      closed[index] = index;
  }
  return closed;
}

void close(Card &card, std::vector<Card> inside) {
  card.body = Card::Closed;
  for (const Card &inner : inside)
    hide(card, inner);
  std::erase_if(inside, std::mem_fn(&Card::isBoundary));
  if (card.isBlock)
    card.label = counted(inside.size(), "op", "ops");
  if (!card.isGhost) {
    for (uint32_t graph : card.op->subgraphs)
      if (Row row = rowFor(*card.snapshot->graphs[graph]);
          std::ranges::count(card.rows, row.graph, &Row::graph) == 0)
        card.rows.push_back(row);
    Change own = card.change;
    addChanges(card, inside);
    if (own != Change::None || isMarked(card))
      card.change = own == Change::None ? Change::Changed : own;
  }
  card.fit(kCardWidth);
}

} // namespace

std::vector<uint64_t> opsToShow(const Diagram &diagram, const Folding &folding,
                                uint64_t subject) {
  std::vector<uint64_t> ops{folding.kept};
  if (folding.showsRewrite && showsOneRewrite(*diagram.frame)) {
    ops.push_back(subject);
    for (const Card &card : diagram.cards | std::views::filter(isMarked) |
                                std::views::take(kMostRevealed))
      ops.push_back(card.id);
  }
  return ops;
}

void hide(Card &card, const Card &inner) {
  card.hidden.push_back(inner.id);
  card.hidden.insert(card.hidden.end(), inner.hidden.begin(),
                     inner.hidden.end());
}

void closeBoxes(Diagram &diagram, Folding &folding, uint64_t subject) {
  if (std::ranges::count(diagram.cards, Card::Open, &Card::body) == 0)
    return;
  std::vector<int> closed = findClosed(diagram, folding, subject);
  if (std::ranges::max(closed) < 0)
    return;
  auto isHidden = [&](int card) {
    return closed[card] >= 0 && closed[card] != card;
  };
  Diagram whole = std::exchange(diagram, {diagram.frame});
  diagram.cardOf.reserve(closed.size());
  diagram.cards.reserve(closed.size());
  std::unordered_map<int, std::vector<Card>> insides;
  for (int card = 0; card < closed.size(); ++card)
    if (isHidden(card))
      insides[closed[card]].push_back(std::move(whole.cards[card]));
  std::vector<int> place;
  for (int card = 0; card < closed.size(); ++card) {
    if (closed[card] == card)
      close(whole.cards[card], std::move(insides[card]));
    place.push_back(isHidden(card) ? place[closed[card]]
                                   : diagram.add(std::move(whole.cards[card])));
  }

  std::set<std::tuple<int, int, int>> arrived;
  for (size_t i = 0; i < whole.edges.size(); ++i) {
    auto [from, port, to, slot] = whole.edges[i];
    // What a closed block makes has no result of the block to come from.
    if (isHidden(from))
      continue;
    if (closed[to] >= 0 && !arrived.emplace(from, port, place[to]).second &&
        isHidden(to))
      continue;
    if (isHidden(to) && diagram.cards[place[to]].isBlock)
      continue;
    diagram.connect({place[from], port, place[to],
                     isHidden(to) ? int(whole.edges.size() + i) : slot},
                    whole.wires[i]);
  }
}

} // namespace irscope::graph
