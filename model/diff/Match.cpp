#include "model/diff/Match.h"

#include "model/Hash.h"
#include "model/diff/Descents.h"
#include "model/wire/Describe.h"

#include <climits>
#include <deque>
#include <unordered_map>

namespace irscope {
namespace {

using Ops = std::vector<int>;
using Edges = std::vector<Ops> MatchSide::*;
/// Ops pair when their keys are equal and not 0.
using Key = std::function<uint64_t(const MatchSide &, int op)>;

/// How far to look past ops that exist on one side only.
constexpr int kReach = 5;
constexpr size_t kMostCandidates = 24;

Key alike(Likeness likeness) {
  return [=](const MatchSide &side, int op) { return side.key(op, likeness); };
}

uint64_t nameOf(const MatchSide &side, int op) { return side.names[op]; }

Key namedAnd(Likeness likeness) {
  return [=](const MatchSide &side, int op) -> uint64_t {
    return side.names[op]
               ? Hash().add(side.names[op]).add(side.key(op, likeness))
               : uint64_t(0);
  };
}

class Matcher {
public:
  Matcher(const MatchInput &earlier, const MatchInput &later)
      : m_old(earlier), m_new(later),
        m_graphs(later.snapshot.graphs.size(), -1) {}

  Matching run() {
    pairFunctions();
    matchPairedGraphs();
    matchInlined();
    matchPairedGraphs();
    return {m_new.partner, m_graphs, descentsOf(m_old, m_new)};
  }

private:
  /// Pairing an op adds its regions to the list.
  void matchPairedGraphs() {
    for (; m_graphsMatched < m_graphPairs.size(); ++m_graphsMatched)
      matchGraphs(m_graphPairs[m_graphsMatched].first,
                  m_graphPairs[m_graphsMatched].second);
  }

  /// The ops of functions that are gone may have moved into their callers.
  void matchInlined() {
    std::vector<bool> isKept(m_old.snapshot.graphs.size());
    Ops was, is;
    for (auto [oldGraph, newGraph] : m_graphPairs) {
      isKept[oldGraph] = true;
      const auto &ops = m_new.snapshot.graphs[newGraph]->ops;
      is.insert(is.end(), ops.begin(), ops.end());
    }
    for (size_t graph = 0; graph < isKept.size(); ++graph)
      if (const wire::GraphT &gone = *m_old.snapshot.graphs[graph];
          !isKept[graph] && gone.parent < 0)
        was.insert(was.end(), gone.ops.begin(), gone.ops.end());
    if (!was.empty())
      matchOps(was, is);
  }

  void pairGraphs(int was, int is) {
    m_graphs[is] = was;
    m_graphPairs.emplace_back(was, is);
  }

  /// By name; those left over, in order, if they are equally many.
  void pairFunctions() {
    const auto &oldGraphs = m_old.snapshot.graphs;
    const auto &newGraphs = m_new.snapshot.graphs;
    std::unordered_multimap<std::string_view, int> byName;
    for (int was = 0; was < oldGraphs.size(); ++was)
      if (oldGraphs[was]->parent < 0)
        byName.emplace(oldGraphs[was]->name, was);
    std::vector<int> oldLeft, newLeft;
    for (int is = 0; is < newGraphs.size(); ++is) {
      if (newGraphs[is]->parent >= 0)
        continue;
      if (auto found = byName.extract(newGraphs[is]->name))
        pairGraphs(found.mapped(), is);
      else
        newLeft.push_back(is);
    }
    for (auto [name, was] : byName)
      oldLeft.push_back(was);
    std::ranges::sort(oldLeft);
    if (oldLeft.size() == newLeft.size())
      for (size_t i = 0; i < oldLeft.size(); ++i)
        pairGraphs(oldLeft[i], newLeft[i]);
    else if (!oldLeft.empty() && !newLeft.empty() && !oldLeft[0] && !newLeft[0])
      pairGraphs(0, 0);
  }

  void pair(int was, int is) {
    m_old.partner[was] = is;
    m_new.partner[is] = was;
    m_fresh.push_back(was);
    const auto &oldRegions = m_old.snapshot.ops[was]->subgraphs;
    const auto &newRegions = m_new.snapshot.ops[is]->subgraphs;
    for (size_t i = 0; i < std::min(oldRegions.size(), newRegions.size()); ++i)
      if (m_old.snapshot.graphs[oldRegions[i]]->parent == was &&
          m_new.snapshot.graphs[newRegions[i]]->parent == is)
        pairGraphs(oldRegions[i], newRegions[i]);
  }

  enum Ties { Skip, InOrder };
  void pairBy(const Ops &oldOps, const Ops &newOps, const Key &key, Ties ties) {
    std::unordered_map<uint64_t, std::pair<Ops, Ops>> groups;
    for (int was : oldOps)
      if (m_old.partner[was] < 0)
        groups[key(m_old, was)].first.push_back(was);
    groups.erase(0);
    std::vector<std::pair<Ops, Ops> *> inOrder;
    for (int is : newOps)
      if (auto group = groups.find(key(m_new, is));
          m_new.partner[is] < 0 && group != groups.end()) {
        if (group->second.second.empty())
          inOrder.push_back(&group->second);
        group->second.second.push_back(is);
      }
    for (const auto *group : inOrder) {
      const auto &[was, is] = *group;
      if (ties == InOrder || (was.size() == 1 && is.size() == 1))
        for (size_t i = 0; i < std::min(was.size(), is.size()); ++i)
          pair(was[i], is[i]);
    }
  }

  /// Unpaired ops reached through unpaired ops, with their distance.
  static std::vector<std::pair<int, int>> near(const MatchSide &side,
                                               const Ops &start, Edges edges) {
    std::vector<std::pair<int, int>> found;
    auto add = [&](const Ops &ops, int distance) {
      for (size_t i = 0; i < ops.size() && found.size() < kMostCandidates; ++i)
        if (side.partner[ops[i]] < 0 &&
            side.snapshot.ops[ops[i]]->position >= 0)
          found.emplace_back(ops[i], distance);
    };
    add(start, 0);
    for (size_t i = 0; i < found.size() && found[i].second < kReach; ++i)
      add((side.*edges)[found[i].first], found[i].second + 1);
    return found;
  }

  /// Pairs the nearest two ops that are alike, past any that came or went.
  bool pairNearest(const Ops &oldOps, const Ops &newOps, Edges edges) {
    auto oldNear = near(m_old, oldOps, edges);
    auto newNear = near(m_new, newOps, edges);
    int best = INT_MAX, bestOld = -1, bestNew = -1;
    for (auto [was, oldDistance] : oldNear)
      for (auto [is, newDistance] : newNear) {
        auto differ = [&](Likeness likeness) {
          return m_old.key(was, likeness) != m_new.key(is, likeness);
        };
        int cost = oldDistance + newDistance + 2 * differ(Likeness::Exact) +
                   2 * differ(Likeness::Shapes) + differ(Likeness::Role);
        bool isLowered = !differ(Likeness::Family) &&
                         m_old.dialectOf(was) != m_new.dialectOf(is);
        if ((isLowered || !differ(Likeness::Role)) && cost < best)
          std::tie(best, bestOld, bestNew) = std::tuple(cost, was, is);
      }
    if (bestOld >= 0)
      pair(bestOld, bestNew);
    return bestOld >= 0;
  }

  /// Pairs the neighbours of paired ops, for as long as that finds any. All
  /// that are equal come first, so that a guess never takes their place.
  void spread() {
    std::deque<int> doubtful;
    while (!m_fresh.empty() || !doubtful.empty()) {
      bool isFresh = !m_fresh.empty();
      std::deque<int> &queue = isFresh ? m_fresh : doubtful;
      int was = queue.front(), is = m_old.partner[was];
      queue.pop_front();
      bool again = isFresh;
      for (Edges edges : {&MatchSide::consumers, &MatchSide::producers}) {
        Ops oldOps = m_old.unpaired((m_old.*edges)[was]);
        Ops newOps = m_new.unpaired((m_new.*edges)[is]);
        if (oldOps.empty() || newOps.empty())
          continue;
        pairBy(oldOps, newOps, alike(Likeness::Exact), InOrder);
        if (isFresh)
          continue;
        pairBy(oldOps, newOps, alike(Likeness::Shapes), InOrder);
        if (oldOps.size() > kMostCandidates)
          pairBy(oldOps, newOps, alike(Likeness::Role), InOrder);
        else
          again |= pairNearest(oldOps, newOps, edges);
      }
      if (again)
        doubtful.push_back(was);
    }
  }

  void matchGraphs(int oldGraph, int newGraph) {
    auto opsOf = [](const MatchSide &side, int graph) {
      const auto &ops = side.snapshot.graphs[graph]->ops;
      return Ops(ops.begin(), ops.end());
    };
    Ops was = opsOf(m_old, oldGraph), is = opsOf(m_new, newGraph);
    pairBy(
        was, is,
        [](const MatchSide &side, int op) {
          const auto &kind = kindOf(side.snapshot, *side.snapshot.ops[op]);
          return isBoundary(kind) ? uint64_t(kind.family) : 0;
        },
        InOrder);
    matchOps(was, is);
  }

  void matchOps(Ops was, Ops is) {
    was = m_old.unpaired(was);
    is = m_new.unpaired(is);
    pairBy(was, is, namedAnd(Likeness::Exact), Skip);
    pairBy(was, is, namedAnd(Likeness::Role), Skip);
    pairBy(was, is, alike(Likeness::Exact), Skip);
    spread();
    for (const Key &key : {alike(Likeness::Shapes), Key(nameOf)}) {
      pairBy(was, is, key, Skip);
      spread();
    }
    pairBy(was, is, alike(Likeness::Exact), InOrder);
    spread();
  }

  MatchSide m_old, m_new;
  std::vector<int> m_graphs;
  std::vector<std::pair<int, int>> m_graphPairs;
  size_t m_graphsMatched = 0;
  /// Earlier ops that were paired, and whose neighbours are yet to be tried.
  std::deque<int> m_fresh;
};

} // namespace

Matching matchByStructure(const MatchInput &earlier, const MatchInput &later) {
  return Matcher(earlier, later).run();
}

} // namespace irscope
