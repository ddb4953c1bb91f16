#include "ui/graph/Labeller.h"

#include "model/wire/Describe.h"
#include "ui/style/TextLine.h"

namespace irscope::graph {
namespace {

/// A card with more results than this has one label for all of them.
constexpr size_t kMostLabels = 4;

Results summaryOf(const Results &results) {
  auto [port, first] = *results.begin();
  bool alike = std::ranges::all_of(results, [&](const auto &each) {
    return each.second.text == first.text;
  });
  QString count = QString::number(results.size());
  if (alike)
    first.text.element.prepend(count + " × ");
  else
    first.text = {count + " results"};
  return {{port, first}};
}

} // namespace

TensorLabel Labeller::textOf(const wire::SnapshotT &snapshot, uint32_t value) {
  if (snapshot.values[value]->hasRange)
    return labelOf(snapshot, value);
  auto [known, isNew] = m_texts.try_emplace(&wire::typeOf(snapshot, value));
  if (isNew)
    known->second = labelOf(snapshot, value);
  return known->second;
}

Results Labeller::resultsOf(int index) {
  Results results;
  for (int edge : m_outgoing[index]) {
    int port = m_diagram.edges[edge].port;
    const Wire &wire = m_diagram.wires[edge];
    if (wire.jump)
      results[port] = {{printable(wire.jump->label)}, wire};
    else if (!wire.isGhost && !results.contains(port))
      results[port] = {wire.count > 1
                           ? TensorLabel{grouped(wire.count) + " tensors"}
                           : textOf(*wire.snapshot, wire.value),
                       wire};
  }
  const Card &card = m_diagram.cards[index];
  if (card.isBlock)
    return results;
  if (m_outgoing[index].empty() && !card.isGhost && !card.group &&
      !card.op->results.empty())
    results[0] = {textOf(*card.snapshot, card.op->results[0]),
                  {card.snapshot, card.op->results[0]}};
  if (results.size() > kMostLabels)
    return summaryOf(results);
  if (!card.group && !results.empty() && results.rbegin()->first > 0)
    for (auto &[port, label] : results)
      label.text.element.prepend(QString("%1: ").arg(port));
  return results;
}

} // namespace irscope::graph
