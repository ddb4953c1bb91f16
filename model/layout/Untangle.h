#pragma once

#include "model/layout/Grid.h"

namespace irscope::layout {

/// Between the lanes of a graph that has nests.
constexpr double kLanePitch = 14;

/// Moves each x as little as puts it `gaps[i]` beyond the one before, and all
/// of them between `low` and `high`. The first gap is not used.
void separate(std::vector<double> &x, const std::vector<double> &gaps,
              double low, double high);

/// dot takes every edge to end in the middle of its node. This puts lanes and
/// sources in the order of where they really lead, and above it if there is
/// room.
void untangle(Grid &grid, const Graph &graph);

} // namespace irscope::layout
