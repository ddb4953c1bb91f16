#pragma once

#include "ui/graph/Scene.h"

namespace irscope::graph {

/// For one card: by port, the label of each result that is to have one.
using Results = std::map<int, Label>;

/// Words the labels under a diagram's cards, and does not place them.
class Labeller {
public:
  /// `outgoing` has the edges that leave each card. Both must outlive it.
  Labeller(const Diagram &diagram,
           const std::vector<std::vector<int>> &outgoing)
      : m_diagram(diagram), m_outgoing(outgoing) {}

  Results resultsOf(int card);

private:
  TensorLabel textOf(const wire::SnapshotT &snapshot, uint32_t value);

  const Diagram &m_diagram;
  const std::vector<std::vector<int>> &m_outgoing;
  /// Labels of one type share their strings.
  std::unordered_map<const wire::TypeT *, TensorLabel> m_texts;
};

} // namespace irscope::graph
