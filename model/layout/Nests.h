#pragma once

#include "model/layout/Layout.h"

namespace irscope::layout {

/// A box with a graph of its own inside.
struct Nest {
  /// As a node's.
  uint64_t id = 0;
  /// The nest around it, which comes before it; or -1.
  int parent = -1;
  /// The node that is stretched across its top, and whose edges are its own.
  /// With -1 it has a title, and stands abreast of the others in its parent.
  int head = -1;
  double titleWidth = 0, titleHeight = 0;
  /// No edge is led into it: a tag inside stands for each value from outside.
  bool isSealed = false;
};

struct Nesting {
  std::vector<Nest> nests;
  /// For each node: the nest that it is in, or -1; and the width of a tag that
  /// names it.
  std::vector<int> nestOf;
  std::vector<double> tagWidths;
};

/// Lays out each nest alone, from the inside out, and leads edges in through
/// their tops. An edge that closes a cycle is drawn as a loop. Gives nothing
/// only when stopped.
std::optional<Layout> layOutNested(const Graph &graph, const Nesting &nesting,
                                   const Memory &previous = {},
                                   const std::stop_token &stop = {});

} // namespace irscope::layout
