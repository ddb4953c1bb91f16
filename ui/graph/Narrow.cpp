#include "ui/graph/Narrow.h"

#include "ui/style/TextLine.h"

#include <unordered_set>

namespace irscope::graph {
namespace {

std::vector<int> findStarts(const Diagram &diagram, const Filter &filter) {
  std::vector<int> starts;
  auto take = [&](const std::vector<uint64_t> &ops) {
    for (uint64_t op : ops)
      if (auto card = diagram.cardOf.find(op); card != diagram.cardOf.end())
        starts.push_back(card->second);
    return !starts.empty();
  };
  if (take(filter.ops))
    return starts;
  std::unordered_set<uint64_t> gone(filter.ops.begin(), filter.ops.end());
  for (size_t card = 0; card < diagram.cards.size(); ++card)
    if (std::ranges::any_of(diagram.cards[card].op->sources,
                            [&](uint64_t op) { return gone.contains(op); }))
      starts.push_back(card);
  if (starts.empty())
    take(filter.sources);
  return starts;
}

std::vector<bool> findKept(const Diagram &diagram, const Filter &filter) {
  std::vector<std::vector<int>> next(diagram.cards.size());
  for (const layout::Edge &edge : diagram.edges) {
    if (filter.kind != Filter::Ancestors)
      next[edge.from].push_back(edge.to);
    if (filter.kind != Filter::Descendants)
      next[edge.to].push_back(edge.from);
  }
  std::vector<bool> kept(next.size());
  std::vector<int> front = findStarts(diagram, filter);
  int reach = filter.kind == Filter::Neighbours ? filter.reach : next.size();
  for (; reach >= 0 && !front.empty(); --reach)
    for (int card : std::exchange(front, {}))
      if (!kept[card]) {
        kept[card] = true;
        front.insert(front.end(), next[card].begin(), next[card].end());
      }
  for (int card = int(kept.size()) - 1; card >= 0; --card)
    if (int holder = diagram.holderOf(diagram.cards[card]);
        kept[card] && holder >= 0)
      kept[holder] = true;
  return kept;
}

} // namespace

void narrow(Diagram &diagram, const Filter &filter) {
  if (filter.kind == Filter::None)
    return;
  std::vector<bool> kept = findKept(diagram, filter);
  Diagram whole = std::exchange(diagram, {diagram.frame});
  std::vector<int> place(kept.size(), -1);
  for (size_t card = 0; card < kept.size(); ++card)
    if (kept[card])
      place[card] = diagram.add(std::move(whole.cards[card]));

  std::map<int, std::pair<int, int>> lost;
  for (size_t i = 0; i < whole.edges.size(); ++i) {
    auto [from, port, to, slot] = whole.edges[i];
    if (kept[from] && kept[to])
      diagram.connect({place[from], port, place[to], slot}, whole.wires[i]);
    else if (kept[to])
      ++lost[place[to]].first;
    else if (kept[from])
      ++lost[place[from]].second;
  }
  for (auto [index, count] : lost) {
    QStringList parts;
    if (count.first)
      parts << counted(count.first, "input", "inputs");
    if (count.second)
      parts << counted(count.second, "reader", "readers");
    if (Card &card = diagram.cards[index]; !card.isPill())
      card.addRow({"hidden", parts.join(", ")});
  }
}

} // namespace irscope::graph
