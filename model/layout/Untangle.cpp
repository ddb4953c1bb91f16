#include "model/layout/Untangle.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

namespace irscope::layout {
namespace {

class Untangler {
public:
  Untangler(Grid &grid, const Graph &graph) : m_grid(grid), m_graph(graph) {}

  void run() {
    lineUpAbreast(m_grid.rows.back());
    for (std::vector<int> &row : m_grid.rows | std::views::reverse)
      for (auto first = row.begin(); first != row.end();) {
        auto end = std::find_if_not(first, row.end(),
                                    [&](int item) { return isLoose(item); });
        if (first == end) {
          ++first;
          continue;
        }
        arrange({first, end}, first == row.begin() ? -1 : first[-1],
                end == row.end() ? -1 : *end);
        first = end;
      }
  }

private:
  bool isLoose(int index) const {
    const Item &item = m_grid.items[index];
    return !item.down.empty() && (item.node < 0 || item.up.empty());
  }

  double gapBetween(int left, int right) const {
    double widths = m_grid.items[left].width + m_grid.items[right].width;
    return widths < kLanePitch ? kLanePitch : widths / 2 + kSpacing - 2;
  }

  double aimOf(const Link &link) const {
    const Item &from = m_grid.items[link.from], &to = m_grid.items[link.to];
    if (link.edge < 0 || !m_graph.nodes[to.node].isNest)
      return to.x;
    if (std::optional<double> inlet = m_graph.inlets[link.edge])
      return to.x + *inlet;
    return std::clamp(from.x, to.x - to.width / 2, to.x + to.width / 2);
  }

  /// A lane's last link is the one that goes on.
  double aimOf(const Item &item) const {
    if (item.width < kLanePitch)
      return aimOf(m_grid.links[item.down.back()]);
    double sum = 0;
    for (int link : item.down)
      sum += aimOf(m_grid.links[link]);
    return std::round(sum / item.down.size());
  }

  /// `left` and `right` are the items on either side of the run, or -1.
  void arrange(std::span<int> run, int left, int right) {
    std::vector<std::tuple<double, double, int>> aims;
    for (int item : run)
      aims.emplace_back(aimOf(m_grid.items[item]), m_grid.items[item].x, item);
    std::ranges::sort(aims);
    std::vector<double> x, gaps;
    double length = 0;
    for (int last = -1; auto [aim, was, item] : aims) {
      x.push_back(aim);
      length += gaps.emplace_back(last < 0 ? 0 : gapBetween(last, item));
      last = item;
    }
    double low = -INFINITY, high = INFINITY;
    if (left >= 0)
      low = m_grid.items[left].x + gapBetween(left, std::get<int>(aims[0]));
    if (right >= 0)
      high =
          m_grid.items[right].x - gapBetween(std::get<int>(aims.back()), right);
    if (length > high - low)
      return;
    separate(x, gaps, low, high);
    for (size_t i = 0; i < run.size(); ++i) {
      Item &item = m_grid.items[run[i] = std::get<int>(aims[i])];
      item.x = x[i];
      item.onTrunk = item.onTrunk && item.node >= 0;
    }
  }

  void lineUpAbreast(std::vector<int> &row) {
    if (m_graph.nodes[row[0]].pin != Pin::Abreast)
      return;
    std::ranges::sort(row);
    for (size_t i = 1; i < row.size(); ++i)
      m_grid.items[row[i]].x =
          m_grid.items[row[i - 1]].x + gapBetween(row[i - 1], row[i]);
  }

  Grid &m_grid;
  const Graph &m_graph;
};

} // namespace

void separate(std::vector<double> &x, const std::vector<double> &gaps,
              double low, double high) {
  if (x.empty())
    return;
  // Without their gaps, those that would overtake each other share their mean.
  struct Pool {
    double sum;
    int count;
    double mean() const { return sum / count; }
  };
  std::vector<Pool> pools;
  std::vector<double> offsets{0};
  for (size_t i = 0; i < x.size(); ++i) {
    if (i > 0)
      offsets.push_back(offsets.back() + gaps[i]);
    Pool pool{x[i] - offsets[i], 1};
    for (; !pools.empty() && pools.back().mean() > pool.mean();
         pools.pop_back())
      pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
    pools.push_back(pool);
  }
  size_t i = 0;
  for (const Pool &pool : pools)
    for (size_t end = i + pool.count; i < end; ++i)
      x[i] = std::max(low, std::min(pool.mean(), high - offsets.back())) +
             offsets[i];
}

void untangle(Grid &grid, const Graph &graph) {
  Untangler(grid, graph).run();
  straighten(grid);
}

} // namespace irscope::layout
