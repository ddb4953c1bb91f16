#include "ui/graph/Boxes.h"

#include "model/wire/Describe.h"
#include "ui/graph/PaintBox.h"

namespace irscope::graph {
namespace {

layout::Pin pinOf(const Card &card) {
  if (!card.holder || card.isBlock)
    return layout::Pin::None;
  if (card.family == wire::Family::Input)
    return layout::Pin::Top;
  return card.family == wire::Family::Output || !card.op->successors.empty()
             ? layout::Pin::Bottom
             : layout::Pin::None;
}

/// An op that reads what it or a later op makes, as in a circuit.
bool hasFeedback(const Scene &scene) {
  return std::ranges::any_of(scene.edges, [&](const layout::Edge &edge) {
    const Card &from = scene.cards[edge.from], &to = scene.cards[edge.to];
    return from.snapshot == to.snapshot && !from.group && !to.group &&
           to.op->position >= 0 && from.op->position >= to.op->position &&
           !wire::isModelOp(wire::kindOf(*to.snapshot, *to.op).name);
  });
}

} // namespace

Boxes::Boxes(Scene &scene, layout::Graph &graph) : m_scene(scene) {
  addNests();
  keepProgramOrder(graph);
  m_isPlain = m_boxes.empty() && graph.edges.size() == scene.edges.size() &&
              !hasFeedback(scene);
  if (m_isPlain)
    return;
  for (size_t index = 0; index < scene.cards.size(); ++index) {
    const Card &card = scene.cards[index];
    graph.nodes[index].pin = pinOf(card);
    m_nesting.tagWidths.push_back(std::min(
        std::ceil(textWidth(Face::Small, card.name())) + 16, kCardWidth));
  }
}

void Boxes::addNests() {
  // By the id of a head or of a region.
  std::unordered_map<uint64_t, int> nests;
  auto add = [&](const layout::Nest &nest, Enclosure box) {
    box.depth = nest.parent < 0 ? 0 : m_boxes[nest.parent].depth + 1;
    m_nesting.nests.push_back(nest);
    m_boxes.push_back(std::move(box));
    return nests[nest.id] = m_boxes.size() - 1;
  };
  for (Card &card : m_scene.cards) {
    int nest = card.holder ? nests.at(card.holder) : -1;
    if (card.region && nests.contains(card.region->id)) {
      nest = nests[card.region->id];
    } else if (card.region) {
      QString title = graphName(*card.region);
      QSizeF size = regionTitleSize(title);
      nest =
          add({card.region->id, nest, -1, size.width(), size.height()},
              {.key = card.holder, .title = title, .region = card.region->id});
    }
    m_nesting.nestOf.push_back(nest);
    card.depth = nest < 0 ? 0 : m_boxes[nest].depth + 1;
    if (int head = m_scene.indexOf(card); card.body == Card::Open)
      add({.id = card.id,
           .parent = nest,
           .head = head,
           .isSealed = card.isBlock},
          {.key = card.id, .head = head});
  }
}

/// Reads may stand side by side, between the writes before and after them.
void Boxes::keepProgramOrder(layout::Graph &graph) const {
  std::vector<std::tuple<int, int, int>> ordered;
  for (const Card &card : m_scene.cards)
    if (int index = m_scene.indexOf(card);
        card.op->effect != wire::Effect::Pure && !card.isGhost && !card.group &&
        !card.snapshot->graphs[card.op->graph]->isUnordered)
      ordered.emplace_back(m_nesting.nestOf[index], card.op->position, index);
  std::ranges::sort(ordered);

  std::vector<int> write, reads;
  for (int last = -1; auto [nest, position, card] : ordered) {
    if (std::exchange(last, nest) != nest) {
      write.clear();
      reads.clear();
    }
    bool writes = m_scene.cards[card].op->effect == wire::Effect::Writes;
    for (int earlier : writes && !reads.empty() ? reads : write)
      if (std::ranges::count(m_scene.incoming[card], earlier, [&](int edge) {
            return m_scene.edges[edge].from;
          }) == 0)
        graph.edges.push_back({earlier, layout::kOrderOnly, card, -1});
    if (writes) {
      write = {card};
      reads.clear();
    } else {
      reads.push_back(card);
    }
  }
}

std::vector<Enclosure> Boxes::place(const layout::Layout &layout) {
  for (size_t nest = 0; nest < m_boxes.size(); ++nest) {
    Enclosure &box = m_boxes[nest];
    box.box = toQt(layout.nests[nest]);
    if (box.head >= 0)
      m_scene.cards[box.head].boxHeight = box.box.height();
  }
  return {m_boxes.rbegin(), m_boxes.rend()};
}

} // namespace irscope::graph
