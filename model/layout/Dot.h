#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

struct Agraph_s; // NOLINT(readability-identifier-naming): Graphviz's name.

namespace irscope::layout {

/// A few rows of a graph, with nothing that ties them to their place in it.
struct Piece {
  struct Link {
    int from, to, weight;
  };
  /// For each item, row by row.
  std::vector<int> widths;
  /// The first item of each row, and then the number of items.
  std::vector<int> rowStarts;
  std::vector<Link> links;
  /// Pairs in one row, of which the first must be left of the second.
  std::vector<std::pair<int, int>> ordered;

  int rowCount() const { return int(rowStarts.size()) - 1; }
};

/// A length for dot's input, which no locale can change.
std::string inches(double points);
/// Lays out the graph that `make` gives, and lends the result to `read`.
/// Callers take turns, since Graphviz keeps its state in globals.
void withDotLayout(const std::function<Agraph_s *()> &make,
                   const std::function<void(Agraph_s *)> &read);

/// Equal for pieces of equal structure.
std::u32string structureOf(const Piece &piece);

/// The centre of each item. Results are cached.
std::vector<double> runDot(const Piece &piece);

} // namespace irscope::layout
