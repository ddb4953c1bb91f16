#include "model/layout/Pieces.h"

#include "model/layout/Dot.h"

#include <algorithm>
#include <cmath>

namespace irscope::layout {
namespace {

constexpr int kPieceItems = 200;
/// How many more crossings a piece may have, to keep its cards in their order.
constexpr int kCrossingsForStability = 2;

using Centres = std::vector<double>;

/// The last row of the piece that starts at row `first`.
int findCut(const Grid &grid, int first) {
  int items = 0, best = first;
  std::pair<int, uint64_t> bestCost(INT32_MAX, 0);
  for (int row = first; row < grid.rows.size(); ++row) {
    // Ties go by content, so that cuts stay put when rows come and go above.
    auto [live, content] = std::pair<int, uint64_t>();
    for (int index : grid.rows[row]) {
      const Item &item = grid.items[index];
      items += 1 + item.up.size() / 4;
      live += !item.down.empty();
      content += mix(mix(item.width, item.up.size()), item.down.size());
    }
    if (items > kPieceItems)
      break;
    if (live <= 1)
      return row;
    if (items < kPieceItems / 4)
      best = row;
    else if (std::pair(live, content) <= bestCost)
      best = row, bestCost = {live, content};
  }
  return best;
}

int weightOf(const Grid &grid, const Link &link) {
  const Item &from = grid.items[link.from], &to = grid.items[link.to];
  if (link.onTrunk)
    return 64;
  if (from.node < 0 && to.node < 0)
    return 8;
  return from.down.size() == 1 && to.up.size() == 1 ? 4 : 1;
}

int countCrossings(const Piece &piece, const Centres &x) {
  int count = 0;
  auto link = piece.links.begin();
  for (int rowEnd : piece.rowStarts)
    for (auto first = link; link != piece.links.end() && link->to < rowEnd;
         ++link)
      for (auto other = first; other != link; ++other)
        count +=
            (x[link->from] - x[other->from]) * (x[link->to] - x[other->to]) < 0;
  return count;
}

Centres mirrored(Centres centres) {
  for (double &x : centres)
    x = -x;
  return centres;
}

/// One piece at a time, below a copy of the row above it: its ports.
class Placer {
public:
  explicit Placer(Grid &grid) : m_grid(grid), m_local(grid.items.size()) {}

  /// Turns to the piece of these rows.
  void take(int first, int last) {
    Grid &grid = m_grid;
    m_first = first;
    m_last = last;
    m_items.clear();
    m_piece.widths.clear();
    m_piece.rowStarts.clear();
    m_piece.links.clear();
    m_piece.ordered.clear();
    if (first > 0)
      for (int index : grid.rows[first - 1])
        if (!grid.items[index].down.empty())
          m_items.push_back(index);
    m_ports = m_items.size();
    for (int port = 1; port < m_ports; ++port)
      m_piece.ordered.emplace_back(port - 1, port);
    if (m_ports)
      m_piece.rowStarts.push_back(0);
    for (int row = first; row <= last; ++row) {
      m_piece.rowStarts.push_back(m_items.size());
      m_items.insert(m_items.end(), grid.rows[row].begin(),
                     grid.rows[row].end());
    }
    m_piece.rowStarts.push_back(m_items.size());

    for (int i = 0; i < m_items.size(); ++i) {
      m_local[m_items[i]] = i;
      m_piece.widths.push_back(std::ceil(item(i).width));
      if (i >= m_ports)
        for (int index : item(i).up) {
          const Link &link = grid.links[index];
          m_piece.links.push_back(
              {m_local[link.from], i, weightOf(grid, link)});
        }
    }
  }

  void place(const Memory &previous, Memory &next) {
    Centres x = runDot(m_piece);
    if (m_ports <= 1 && leaning(x) < 0)
      x = mirrored(x);
    if (auto old = formerOrder(previous); countSwaps(old, x) > 0) {
      uint64_t key = identity();
      auto known = previous.pieces.find(key);
      x = known == previous.pieces.end() ? resemble(old, x) : known->second;
      next.pieces[key] = x;
    }
    double shift = seamShift(x);
    for (int i = m_ports; i < m_items.size(); ++i)
      item(i).x = x[i] + shift;
    for (int row = m_first; row <= m_last; ++row)
      std::ranges::sort(m_grid.rows[row], {},
                        [&](int index) { return m_grid.items[index].x; });
  }

private:
  using Pairs = std::vector<std::pair<int, int>>;

  Item &item(int local) const { return m_grid.items[m_items[local]]; }

  /// Positive when more lies right of the trunk than left of it, lanes above
  /// all.
  int leaning(const Centres &x) const {
    int sum = 0;
    for (int row = 0; row < m_piece.rowCount(); ++row) {
      int first = m_piece.rowStarts[row], end = m_piece.rowStarts[row + 1];
      if (first < end && item(first).onTrunk)
        for (int i = first + 1; i < end; ++i)
          sum += (x[i] > x[first] ? 1 : -1) * (item(i).node < 0 ? 4 : 1);
    }
    return sum;
  }

  /// Each surviving item, with the one of its row that was next to its right.
  Pairs formerOrder(const Memory &previous) const {
    Pairs pairs;
    for (int row = m_ports > 0; row < m_piece.rowCount(); ++row) {
      if (m_piece.rowStarts[row + 1] - m_piece.rowStarts[row] < 2)
        continue;
      std::vector<std::pair<double, int>> cards;
      for (int i = m_piece.rowStarts[row]; i < m_piece.rowStarts[row + 1]; ++i)
        if (auto old = previous.centres.find(item(i).key);
            old != previous.centres.end())
          cards.emplace_back(old->second, i);
      std::ranges::sort(cards);
      for (size_t i = 1; i < cards.size(); ++i)
        if (cards[i].first - cards[i - 1].first > kSpacing)
          pairs.emplace_back(cards[i - 1].second, cards[i].second);
    }
    return pairs;
  }

  static int countSwaps(const Pairs &pairs, const Centres &x) {
    return std::ranges::count_if(
        pairs, [&](auto pair) { return x[pair.first] > x[pair.second]; });
  }

  Centres resemble(const Pairs &old, const Centres &fresh) const {
    if (m_ports <= 1 && countSwaps(old, mirrored(fresh)) == 0)
      return mirrored(fresh);
    Piece constrained = m_piece;
    constrained.ordered.insert(constrained.ordered.end(), old.begin(),
                               old.end());
    Centres kept = runDot(constrained);
    int allowed = countCrossings(m_piece, fresh) * 5 / 4;
    return countCrossings(m_piece, kept) <= allowed + kCrossingsForStability
               ? kept
               : fresh;
  }

  /// Of the piece's structure, and of which nodes fill it.
  uint64_t identity() const {
    uint64_t hash = std::hash<std::u32string>()(structureOf(m_piece));
    for (int i = 0; i < m_items.size(); ++i)
      hash = mix(hash, item(i).key);
    return hash;
  }

  /// Lines the piece up with the row above, by the trunk if it passes here.
  double seamShift(const Centres &x) const {
    double sum = 0;
    for (int port = 0; port < m_ports; ++port) {
      if (item(port).onTrunk)
        return item(port).x - x[port];
      sum += item(port).x - x[port];
    }
    if (m_ports)
      return std::round(sum / m_ports);
    auto [left, right] = std::ranges::minmax(x);
    for (int i = 0; i < m_items.size(); ++i)
      if (item(i).onTrunk)
        return -x[i];
    return -std::round((left + right) / 2);
  }

  Grid &m_grid;

  int m_first = 0, m_last = 0, m_ports = 0;
  /// For each of the piece's items, the grid's; and the other way round.
  std::vector<int> m_items, m_local;
  Piece m_piece;
};

} // namespace

bool placePieces(Grid &grid, const Memory &previous, Memory &next,
                 const std::stop_token &stop) {
  Placer placer(grid);
  for (int first = 0; first < grid.rows.size();) {
    if (stop.stop_requested())
      return false;
    int last = findCut(grid, first);
    if (!grid.rows[first].empty()) {
      placer.take(first, last);
      placer.place(previous, next);
    }
    first = last + 1;
  }
  return true;
}

} // namespace irscope::layout
