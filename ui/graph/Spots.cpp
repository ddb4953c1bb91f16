#include "ui/graph/Spots.h"

namespace irscope::graph {

Spots::Spots(const Scene &scene, const Highlight &highlight)
    : tag(printable(highlight.tag)) {
  auto cardOf = [&](uint64_t op) {
    const Card *card = scene.find(op);
    return card ? scene.indexOf(*card) : -1;
  };
  cause = cardOf(highlight.cause);
  cards.insert(cause);
  for (uint64_t op : highlight.ops)
    cards.insert(cardOf(op));
  cards.erase(-1);

  std::unordered_set<int> producers;
  for (wire::Port port : highlight.tensors) {
    int card = cardOf(port.op());
    if (card < 0)
      continue;
    if (scene.cards[card].group) {
      cards.insert(card);
    } else if (!port.isResult()) {
      // A tensor may also be named by an op that reads it.
      rows.emplace(card, port.index());
      auto edge = std::ranges::find(scene.incoming[card], port.index(),
                                    [&](int e) { return scene.edges[e].slot; });
      if (edge == scene.incoming[card].end())
        continue;
      port = scene.wires[*edge].port();
      card = scene.edges[*edge].from;
    }
    tensors.emplace(port.op(), port.index());
    producers.insert(card);
  }
  for (int card : producers)
    for (int edge : scene.outgoing[card])
      if (wire::Port port = scene.wires[edge].port();
          tensors.contains({port.op(), port.index()}))
        edges.insert(edge);
}

} // namespace irscope::graph
