#pragma once

#include "model/wire/Snapshot_generated.h"

#include <QObject>

#include <unordered_map>

namespace irscope {

/// Ops and tensors that a panel lights up in the graph, until the selection
/// changes or another panel lights up its own.
struct Highlight {
  /// Computed tensors light their edges, and constants their rows on a card.
  std::vector<wire::Port> tensors;
  std::vector<uint64_t> ops;
  /// The op that explains the rest (0: none), and a word or two for its tag:
  /// "in the way", "sets the scale".
  uint64_t cause = 0;
  std::string tag;

  bool operator==(const Highlight &) const = default;
};

/// A measured figure for each op, by which the graph can be coloured.
struct Heat {
  struct Figure {
    /// From 0 (fine) to 1 (worst).
    double degree = 0;
    /// "11.1 dB"
    std::string text;
  };

  /// The state that was measured; other frames are not coloured.
  wire::StepId step;
  /// For the legend: "Error", and the figures at degrees 0 and 1.
  std::string title, best, worst;
  std::unordered_map<uint64_t, Figure> figures;
};

/// What panels ask other panels to show.
class Marks : public QObject {
  Q_OBJECT
public:
  const Highlight &highlight() const { return m_highlight; }
  void setHighlight(Highlight highlight);

  /// Null when nothing has been measured.
  const std::shared_ptr<const Heat> &heat() const { return m_heat; }
  /// The first one also switches the graph to this colouring.
  void setHeat(std::shared_ptr<const Heat> heat);

Q_SIGNALS:
  void highlightChanged();
  void heatChanged();

private:
  Highlight m_highlight;
  std::shared_ptr<const Heat> m_heat;
};

} // namespace irscope
