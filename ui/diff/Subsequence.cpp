#include "ui/diff/Subsequence.h"

#include <span>
#include <unordered_set>

namespace irscope {
namespace {

/// The search is quadratic at worst, so it gets no more than this at a time.
constexpr size_t kLongestPiece = 1000;

/// The indices in [start, end) of elements that also occur in `other`.
std::vector<int> sharedWith(const std::vector<size_t> &own, size_t start,
                            size_t end, const std::vector<size_t> &other) {
  std::unordered_set<size_t> present(other.begin(), other.end());
  std::vector<int> shared;
  for (size_t i = start; i < end; ++i)
    if (present.contains(own[i]))
      shared.push_back(i);
  return shared;
}

std::span<const int> pieceOf(std::span<const int> all, size_t piece,
                             size_t pieces) {
  size_t start = all.size() * piece / pieces;
  return all.subspan(start, all.size() * (piece + 1) / pieces - start);
}

/// Calls `pair` with the indices along a longest common subsequence. Myers's
/// search, whose cost grows with the number of differences.
void forEachCommon(int lefts, int rights, auto areEqual, auto pair) {
  // reach[edits][removals]: how far into the left those edits can get.
  std::vector<std::vector<int>> reach;
  auto endsInRemoval = [&](int edits, int removals) {
    return removals == edits || (removals && reach[edits - 1][removals - 1] >=
                                                 reach[edits - 1][removals]);
  };
  auto startOf = [&](int edits, int removals) {
    return !edits                           ? 0
           : endsInRemoval(edits, removals) ? reach[edits - 1][removals - 1] + 1
                                            : reach[edits - 1][removals];
  };
  int edits = -1, removals = 0;
  for (bool isDone = false; !isDone;) {
    reach.emplace_back(++edits + 1);
    for (removals = 0; removals <= edits; ++removals) {
      int left = startOf(edits, removals), shift = edits - 2 * removals;
      while (left < lefts && left + shift < rights &&
             areEqual(left, left + shift))
        ++left;
      reach[edits][removals] = left;
      isDone = left >= lefts && left + shift >= rights;
      if (isDone)
        break;
    }
  }
  for (; edits >= 0; --edits) {
    for (int left = startOf(edits, removals); left < reach[edits][removals];
         ++left)
      pair(left, left + edits - 2 * removals);
    removals -= endsInRemoval(edits, removals);
  }
}

} // namespace

std::vector<int> commonSubsequence(const std::vector<size_t> &before,
                                   const std::vector<size_t> &after) {
  std::vector<int> partners(before.size(), -1);
  size_t start = 0, beforeEnd = before.size(), afterEnd = after.size();
  auto isDone = [&] { return start == beforeEnd || start == afterEnd; };
  for (; !isDone() && before[start] == after[start]; ++start)
    partners[start] = start;
  while (!isDone() && before[beforeEnd - 1] == after[afterEnd - 1])
    partners[--beforeEnd] = --afterEnd;
  if (isDone())
    return partners;

  std::vector<int> left = sharedWith(before, start, beforeEnd, after);
  std::vector<int> right = sharedWith(after, start, afterEnd, before);
  size_t pieces = std::max(left.size(), right.size()) / kLongestPiece + 1;
  for (size_t piece = 0; piece < pieces; ++piece) {
    auto from = pieceOf(left, piece, pieces),
         to = pieceOf(right, piece, pieces);
    forEachCommon(
        int(from.size()), int(to.size()),
        [&](int i, int j) { return before[from[i]] == after[to[j]]; },
        [&](int i, int j) { partners[from[i]] = to[j]; });
  }
  return partners;
}

} // namespace irscope
